// Checks the caller's matrices and targets, and carries them to and from the core's types.
#pragma once

#include "api/call.hpp"
#include "core/bits.hpp"
#include "core/finite.hpp"
#include "core/targets.hpp"
#include "taskdict/model.hpp"

namespace taskdict::v1 {

/// It has finite entries, and `cols` columns unless that is 0. It may have no rows.
template <class T>
MatrixView<T> checked(MatrixView<T> matrix, const std::string& name, Index cols = 0) {
  if (matrix.rows < 0 || matrix.cols < 1 || (cols > 0 && matrix.cols != cols)) {
    refuse("{} is {} x {}, but must have {} column(s)", name, matrix.rows, matrix.cols,
           cols > 0 ? std::to_string(cols) : "1 or more");
  }
  if (matrix.data == nullptr && matrix.rows > 0) refuse("{} has rows, but its data is null", name);
  const MatrixView<T> view = {matrix.data, matrix.rows, matrix.cols};
  if constexpr (std::is_floating_point_v<T>) require_finite_entries<T>(view, name);
  return view;
}

/// Likewise, with at least one row.
template <class T>
MatrixView<T> checked_rows(MatrixView<T> matrix, const std::string& name, Index cols = 0) {
  if (matrix.rows == 0) refuse("{} has no rows", name);
  return checked(matrix, name, cols);
}

template <class T>
Matrix<T> copy_of(MatrixView<T> view) {
  return {view.rows, view.cols, std::vector<T>(view.data, view.data + view.size())};
}

template <class T>
Matrix<T> published(Matrix<T> matrix) {
  return matrix;
}

Matrix<std::uint8_t> published(const Bits& bits);
Targets published(const TargetSet& targets);

/// Numbered as the program numbers those of a file. There must be one for each of the `samples`.
TargetSet numbered(const Targets& targets, Index samples, const std::string& name);

}  // namespace taskdict::v1
