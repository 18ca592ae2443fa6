#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include "contract/matrix_view.hpp"
#include "core/error.hpp"

namespace taskdict {

/// Throws InputError, which starts with `source`, at the first entry that is not finite as an `As`.
/// `matrix` holds the rows of `source` from `first` on, or its `columns`.
template <class As, class T>
void require_finite_entries(MatrixSpan<T> matrix, const std::string& source, Index first = 0,
                            bool columns = false) {
  for (Index i = 0; i < matrix.size(); ++i) {
    const auto value = static_cast<As>(matrix.data[i]);
    if (std::isfinite(value)) continue;
    Index row = first + i / matrix.cols;
    Index column = i % matrix.cols;
    if (columns) std::swap(row, column);
    throw input_error("{}: row {}, column {} (counting from 1) is {}", source, row + 1, column + 1,
                      std::isnan(value)
                          ? "NaN"
                          : fmt::format("infinite, or too large for {} bits", 8 * sizeof(As)));
  }
}

/// A caller's matrix, once it is known to have finite entries, and `cols` columns unless that is 0.
/// It may have no rows.
template <class T>
MatrixView<T> checked(MatrixView<T> matrix, const std::string& name, Index cols = 0) {
  if (matrix.rows < 0 || matrix.cols < 1 || (cols > 0 && matrix.cols != cols)) {
    throw input_error("{} is {} x {}, but must have {} column(s)", name, matrix.rows, matrix.cols,
                      cols > 0 ? std::to_string(cols) : "1 or more");
  }
  if (matrix.data == nullptr && matrix.rows > 0)
    throw input_error("{} has rows, but its data is null", name);
  if constexpr (std::is_floating_point_v<T>) require_finite_entries<T>(matrix, name);
  return matrix;
}

/// Likewise, with at least one row.
template <class T>
MatrixView<T> checked_rows(MatrixView<T> matrix, const std::string& name, Index cols = 0) {
  if (matrix.rows == 0) throw input_error("{} has no rows", name);
  return checked(matrix, name, cols);
}

/// For what was computed from finite signals. The message starts with `name`.
template <class T>
void require_no_overflow(MatrixView<T> result, const std::string& name) {
  if (std::all_of(result.data, result.data + result.size(), [](T x) { return std::isfinite(x); }))
    return;
  throw input_error("{} are too large for float{}; scale the signals down", name, 8 * sizeof(T));
}

}  // namespace taskdict
