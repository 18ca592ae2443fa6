// A − σI = FDFᵀ for a sparse symmetric A, with F unit lower triangular and D diagonal. There is no
// pivoting, so one pattern serves every shift σ; the caller checks what it computes from them.
#pragma once

#include <vector>

#include "geometry/block_kernels.hpp"
#include "geometry/sparse.hpp"

namespace taskdict {

FactorPattern factor_pattern(const SparseMatrix& matrix);

class ShiftedFactors {
 public:
  /// Keeps a reference to the pattern, which must be that of the matrix.
  ShiftedFactors(const SparseMatrix& matrix, const FactorPattern& pattern, double shift);

  Index size() const { return std::ssize(pivots_); }
  double shift() const { return shift_; }

  /// By Sylvester's law of inertia, the number of negative pivots.
  Index eigenvalues_below_shift() const;

  /// X ← (A − σI)⁻¹X.
  void solve(Block x) const;

 private:
  const FactorPattern& pattern_;
  double shift_;
  std::vector<double> values_;  ///< Of F, by columns.
  std::vector<double> pivots_;
};

}  // namespace taskdict
