#pragma once

#include <vector>

#include "matrix_view.hpp"  // Beside this file, when installed too.

namespace taskdict {

/// Compressed sparse rows in host memory, laid out as in scipy.sparse.csr_matrix. The entries of
/// row i are at starts[i] … starts[i + 1] − 1, in the order of their columns.
struct CsrMatrix {
  Index cols = 0;
  std::vector<Index> starts = {0};
  std::vector<int> columns = {};
  std::vector<float> values = {};

  Index rows() const { return static_cast<Index>(starts.size()) - 1; }
  Index nonzeros() const { return starts.back(); }

  /// Makes a row of the entries that were pushed since the last one.
  void end_row() { starts.push_back(static_cast<Index>(values.size())); }

  void append(const CsrMatrix& below) {
    const Index before = nonzeros();
    for (Index i = 1; i <= below.rows(); ++i) starts.push_back(before + below.starts[i]);
    columns.insert(columns.end(), below.columns.begin(), below.columns.end());
    values.insert(values.end(), below.values.begin(), below.values.end());
  }

  /// Writes the rows from `first` on, with their zeros.
  void expand(MatrixSpan<float> dense, Index first = 0) const {
    for (Index i = 0; i < dense.rows; ++i) {
      float* row = dense.row(i);
      for (Index j = 0; j < dense.cols; ++j) row[j] = 0;
      for (Index at = starts[first + i]; at < starts[first + i + 1]; ++at)
        row[columns[at]] = values[at];
    }
  }

  bool operator==(const CsrMatrix&) const = default;
};

}  // namespace taskdict
