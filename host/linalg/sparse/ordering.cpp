// The one use of Eigen in this folder, apart because its headers are slow to compile.
#include <Eigen/OrderingMethods>
#include <Eigen/SparseCore>

#include "linalg/sparse/sparse.hpp"

namespace taskdict {

std::vector<int> fill_reducing_order(const SparseMatrix& matrix) {
  Eigen::SparseMatrix<double> pattern(matrix.size(), matrix.size());
  pattern.resizeNonZeros(std::ssize(matrix.columns));
  std::ranges::copy(matrix.starts, pattern.outerIndexPtr());
  std::ranges::copy(matrix.columns, pattern.innerIndexPtr());
  std::ranges::copy(matrix.values, pattern.valuePtr());
  Eigen::AMDOrdering<int>::PermutationType order;
  Eigen::AMDOrdering<int>()(pattern.selfadjointView<Eigen::Lower>(), order);
  return {order.indices().begin(), order.indices().end()};
}

}  // namespace taskdict
