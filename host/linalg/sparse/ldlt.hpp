// A − σI = FDFᵀ for a sparse symmetric A, with F unit lower triangular and D diagonal. There is no
// pivoting, so one pattern serves every shift σ; the caller checks what it computes from them.
#pragma once

#include <vector>

#include "linalg/sparse/blocks.hpp"
#include "linalg/sparse/sparse.hpp"

namespace taskdict {

/// Where the unit lower triangular factor F of a symmetric matrix has entries. A panel is
/// `block_width` consecutive columns, and holds whole rows below its diagonal square. Neighbours
/// in a fill-reducing order have much the same rows, so this adds only a fifth or so in zeros.
struct FactorPattern {
  std::vector<Index> row_starts;  ///< For each panel, into `rows`.
  std::vector<int> rows;          ///< Rising within a panel.
  /// A panel's sources are the earlier panels that have one of the rows of its diagonal square.
  std::vector<Index> source_starts;
  std::vector<int> sources;

  Index panels() const { return std::ssize(row_starts) - 1; }
};

FactorPattern factor_pattern(const SparseMatrix& matrix);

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
