#pragma once

#include <algorithm>
#include <numeric>
#include <span>
#include <stdexcept>
#include <utility>
#include <vector>

#include "contract/matrix_view.hpp"

namespace taskdict {

/// A dense row-major matrix in host memory. A row is one sample, vertex or atom.
template <class T>
class Matrix {
 public:
  Matrix() = default;
  /// Filled with zeros.
  Matrix(Index rows, Index cols) : rows_(rows), cols_(cols), values_(rows * cols) {}
  Matrix(Index rows, Index cols, std::vector<T> values)
      : rows_(rows), cols_(cols), values_(std::move(values)) {
    if (rows < 0 || cols < 0 || std::ssize(values_) != rows * cols) {
      throw std::invalid_argument("Matrix: the values do not fill the shape");
    }
  }

  /// A copy.
  explicit Matrix(MatrixView<T> view)
      : Matrix(view.rows, view.cols, std::vector<T>(view.data, view.data + view.size())) {}

  Index rows() const { return rows_; }
  Index cols() const { return cols_; }
  Index size() const { return rows_ * cols_; }

  T* data() { return values_.data(); }
  const T* data() const { return values_.data(); }
  std::span<T> values() { return values_; }
  std::span<const T> values() const { return values_; }
  std::span<T> row(Index i) { return values().subspan(i * cols_, cols_); }
  std::span<const T> row(Index i) const { return values().subspan(i * cols_, cols_); }
  T& operator()(Index i, Index j) { return values_[i * cols_ + j]; }
  const T& operator()(Index i, Index j) const { return values_[i * cols_ + j]; }

  MatrixSpan<T> view() { return {data(), rows_, cols_}; }
  MatrixView<T> view() const { return {data(), rows_, cols_}; }
  operator MatrixView<T>() const { return view(); }

  template <class U>
  Matrix<U> cast() const {
    return {rows_, cols_, std::vector<U>(values_.begin(), values_.end())};
  }

  Matrix transposed() const {
    Matrix result(cols_, rows_);
    for (Index i = 0; i < rows_; ++i) {
      for (Index j = 0; j < cols_; ++j) result(j, i) = (*this)(i, j);
    }
    return result;
  }

  Matrix select_rows(std::span<const Index> indices) const {
    Matrix selected(std::ssize(indices), cols_);
    for (Index i = 0; i < selected.rows(); ++i) {
      std::ranges::copy(row(indices[i]), selected.row(i).begin());
    }
    return selected;
  }

  bool operator==(const Matrix&) const = default;

 private:
  Index rows_ = 0;
  Index cols_ = 0;
  std::vector<T> values_;
};

/// first … end − 1, as `select_rows` takes them.
inline std::vector<Index> numbers_between(Index first, Index end) {
  std::vector<Index> numbers(end - first);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

}  // namespace taskdict
