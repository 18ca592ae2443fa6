#pragma once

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

}  // namespace taskdict
