#include "linalg/sparse/sparse.hpp"

#include <Eigen/OrderingMethods>
#include <Eigen/SparseCore>

#include "core/disjoint_sets.hpp"

namespace taskdict {

std::vector<double> diagonal(const SparseMatrix& matrix) {
  std::vector<double> entries(matrix.size());
  for (Index row = 0; row < matrix.size(); ++row) {
    for (Index p = matrix.starts[row]; p < matrix.starts[row + 1]; ++p) {
      if (matrix.columns[p] == row) entries[row] = matrix.values[p];
    }
  }
  return entries;
}

std::vector<std::vector<int>> split_components(const SparseMatrix& matrix,
                                               std::span<const int> rows) {
  DisjointSets sets(matrix.size());
  for (const int row : rows) {
    for (Index p = matrix.starts[row]; p < matrix.starts[row + 1]; ++p) {
      sets.join(row, matrix.columns[p]);
    }
  }
  std::vector<std::vector<int>> components(matrix.size());
  for (const int row : rows) components[sets.root(row)].push_back(row);
  std::erase_if(components, [](const std::vector<int>& members) { return members.empty(); });
  return components;
}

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
