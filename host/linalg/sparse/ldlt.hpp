// A − σI = FDFᵀ for a sparse symmetric A, with F unit lower triangular and D diagonal. There is no
// pivoting, so one pattern serves every shift σ; the caller checks what it computes from them.
#pragma once

#include <vector>

#include "linalg/sparse/blocks.hpp"
#include "linalg/sparse/factor_pattern.hpp"

namespace taskdict {

class ShiftedFactors {
 public:
  /// Keeps a reference to the pattern, which must be that of the matrix.
  ShiftedFactors(const SparseMatrix& matrix, const FactorPattern& pattern, double shift);

  /// The length of a block: A's size, rounded up to whole panels.
  Index length() const { return pattern_.panels() * block_width; }
  double shift() const { return shift_; }

  /// By Sylvester's law of inertia, the number of negative pivots.
  Index eigenvalues_below_shift() const;

  /// X ← (A − σI)⁻¹X. The rows beyond A's size become 0.
  void solve(Block x) const;

 private:
  const FactorPattern& pattern_;
  double shift_;
  BlockStore values_;            ///< One block, with F's entries in each of the pattern's rows.
  std::vector<Square> squares_;  ///< For each panel: F below the diagonal, and D on it.
};

}  // namespace taskdict
