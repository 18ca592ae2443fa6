#pragma once

#include <cstdint>
#include <stdexcept>
#include <utility>
#include <vector>

namespace taskdict::v1 {

using Index = std::int64_t;

/// A dense row-major matrix that the caller owns. A row is one sample, vertex or atom.
template <class T>
struct MatrixView {
  const T* data = nullptr;
  Index rows = 0;
  Index cols = 0;
};

/// Likewise, with its own entries.
template <class T>
class Matrix {
 public:
  Matrix() = default;
  /// Filled with zeros.
  Matrix(Index rows, Index cols) : Matrix(rows, cols, std::vector<T>(rows * cols)) {}
  Matrix(Index rows, Index cols, std::vector<T> values)
      : rows_(rows), cols_(cols), values_(std::move(values)) {
    if (rows < 0 || cols < 0 || std::ssize(values_) != rows * cols) {
      throw std::invalid_argument("Matrix: the values do not fill the shape");
    }
  }

  Index rows() const { return rows_; }
  Index cols() const { return cols_; }
  T* data() { return values_.data(); }
  const T* data() const { return values_.data(); }
  T& operator()(Index row, Index col) { return values_[row * cols_ + col]; }
  const T& operator()(Index row, Index col) const { return values_[row * cols_ + col]; }

  operator MatrixView<T>() const { return {data(), rows_, cols_}; }

  template <class U>
  Matrix<U> cast() const {
    return {rows_, cols_, std::vector<U>(values_.begin(), values_.end())};
  }

 private:
  Index rows_ = 0;
  Index cols_ = 0;
  std::vector<T> values_;
};

}  // namespace taskdict::v1
