// Dense algebra on the host, for T = float or double. Threaded, with the same bits on any number
// of threads.
#pragma once

#include "contract/options.hpp"
#include "core/parallel.hpp"
#include "taskdict/matrix.hpp"

namespace taskdict {

/// C = scale · op(A) op(B) + keep · C, for shapes that fit. A float32 A of 0s and 1s is faster.
template <class T>
void multiply_into(MatrixView<T> a, MatrixView<T> b, const Product& product, MatrixSpan<T> c);

/// A Matrix or a view of one, as a view. A template cannot deduce T through that conversion, so
/// those below take either and call this.
template <class T>
MatrixView<T> view_of(const Matrix<T>& matrix) {
  return matrix;
}

template <class T>
MatrixView<T> view_of(MatrixSpan<T> view) {
  return view;
}

/// scale · op(A) op(B).
template <class Left, class Right>
auto product_of(const Left& left, const Right& right, Product product = {}) {
  const auto a = view_of(left);
  const auto b = view_of(right);
  Matrix<std::remove_cvref_t<decltype(*a.data)>> c(product.a == Transpose::yes ? a.cols : a.rows,
                                                   product.b == Transpose::yes ? b.rows : b.cols);
  multiply_into(a, b, product, c.view());
  return c;
}

inline Matrix<float> select_rows(ConstView matrix, std::span<const Index> rows) {
  Matrix<float> selected(std::ssize(rows), matrix.cols);
  for (Index i = 0; i < selected.rows(); ++i)
    std::copy_n(matrix.row(rows[i]), matrix.cols, selected.view().row(i));
  return selected;
}

/// Leaves L of M = LLᵀ in the lower triangle, which is all that it reads. Returns 0, or the row,
/// from 1, at which M is not positive definite.
template <class T>
Index factorise(MatrixSpan<T> m);

/// Replaces `right` (K × m) by M⁻¹ · right, and overwrites the symmetric M. Throws
/// std::runtime_error if M is not positive definite.
template <class T>
void solve_in_place(MatrixSpan<T> matrix, MatrixSpan<T> right);

/// For each column j, the mean of term(entry, j) over the rows.
template <class Rows, class Term>
std::vector<double> column_means(const Rows& rows, const Term& term) {
  const auto matrix = view_of(rows);
  constexpr Index block = 4096;
  Matrix<double> parts(block_count(matrix.rows, block), matrix.cols);
  parallel_blocks(matrix.rows, block, [&](Index first, Index count) {
    const std::span<double> sums = parts.row(first / block);
    for (Index i = first; i < first + count; ++i) {
      for (Index j = 0; j < matrix.cols; ++j) sums[j] += term(matrix(i, j), j);
    }
  });
  std::vector<double> means(matrix.cols);
  for (Index p = 0; p < parts.rows(); ++p) {
    for (Index j = 0; j < matrix.cols; ++j) means[j] += parts(p, j);
  }
  for (double& mean : means) mean /= static_cast<double>(matrix.rows);
  return means;
}

template <class Rows>
std::vector<double> column_means(const Rows& matrix) {
  return column_means(matrix, [](auto entry, Index /*column*/) { return entry; });
}

template <class Rows>
std::vector<double> column_variances(const Rows& matrix, const std::vector<double>& means) {
  return column_means(matrix,
                      [&](auto entry, Index j) { return (entry - means[j]) * (entry - means[j]); });
}

template <class T>
void subtract_from_rows(Matrix<T>& matrix, const std::vector<double>& row) {
  parallel_blocks(matrix.rows(), 4096, [&](Index first, Index count) {
    for (Index i = first; i < first + count; ++i) {
      for (Index j = 0; j < matrix.cols(); ++j)
        matrix(i, j) = static_cast<T>(matrix(i, j) - row[j]);
    }
  });
}

template <class T>
Matrix<T> stacked(const Matrix<T>& top, const Matrix<T>& bottom) {
  Matrix<T> both(top.rows() + bottom.rows(), top.cols());
  std::ranges::copy(bottom.values(), std::ranges::copy(top.values(), both.data()).out);
  return both;
}

template <class T>
Matrix<T> side_by_side(const Matrix<T>& left, const Matrix<T>& right) {
  Matrix<T> both(left.rows(), left.cols() + right.cols());
  for (Index i = 0; i < both.rows(); ++i) {
    std::ranges::copy(right.row(i), std::ranges::copy(left.row(i), both.row(i).begin()).out);
  }
  return both;
}

template <class T>
Matrix<T> first_columns(const Matrix<T>& matrix, Index count) {
  Matrix<T> part(matrix.rows(), count);
  for (Index i = 0; i < part.rows(); ++i)
    std::ranges::copy(matrix.row(i).first(count), part.row(i).begin());
  return part;
}

}  // namespace taskdict
