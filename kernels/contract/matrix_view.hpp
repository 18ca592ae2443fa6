#pragma once

#include <cstdint>
#include <type_traits>

namespace taskdict {

using Index = std::int64_t;

/// A dense row-major matrix that someone else owns. A row is one sample, vertex or atom.
template <class T>
struct MatrixSpan {
  T* data = nullptr;
  Index rows = 0;
  Index cols = 0;

  constexpr Index size() const { return rows * cols; }
  constexpr T* row(Index i) const { return data + i * cols; }
  constexpr T& operator()(Index i, Index j) const { return data[i * cols + j]; }
  constexpr MatrixSpan slice(Index first, Index count) const { return {row(first), count, cols}; }

  constexpr operator MatrixSpan<const T>() const
    requires(!std::is_const_v<T>)
  {
    return {data, rows, cols};
  }
};

/// One that is only read.
template <class T>
using MatrixView = MatrixSpan<const T>;

using View = MatrixSpan<float>;
using ConstView = MatrixView<float>;

}  // namespace taskdict
