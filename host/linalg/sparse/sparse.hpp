#pragma once

#include <span>
#include <vector>

#include "contract/matrix_view.hpp"

namespace taskdict {

/// A symmetric matrix in compressed rows. Both triangles and the whole diagonal are stored, in no
/// particular order within a row.
struct SparseMatrix {
  std::vector<Index> starts = {0};  ///< Row i is entries starts[i] … starts[i + 1] − 1.
  std::vector<int> columns;
  std::vector<double> values;

  Index size() const { return std::ssize(starts) - 1; }
};

std::vector<double> diagonal(const SparseMatrix& matrix);

/// The rows of each connected component, in the order of `rows`, which lists all rows.
std::vector<std::vector<int>> split_components(const SparseMatrix& matrix,
                                               std::span<const int> rows);

/// An order of the rows in which the triangular factor stays sparse: approximate minimum degree.
std::vector<int> fill_reducing_order(const SparseMatrix& matrix);

}  // namespace taskdict
