// Single-threaded BLAS calls, on blocks that depend on the shapes alone.
#include "linalg/algebra.hpp"

#include <cblas.h>

#include <string>

#include "core/parallel.hpp"
#include "linalg/binary_product.hpp"

// Debian's OpenBLAS has LAPACK, but no header for it.
extern "C" {
void spotrf_(const char* triangle, const int* order, float* matrix, const int* stride, int* info,
             std::size_t length);
void dpotrf_(const char* triangle, const int* order, double* matrix, const int* stride, int* info,
             std::size_t length);
}

namespace taskdict {
namespace {

template <class T>
struct Blas;

template <>
struct Blas<float> {
  static constexpr auto gemm = cblas_sgemm;
  static constexpr auto trsm = cblas_strsm;
  static constexpr auto potrf = spotrf_;
};

template <>
struct Blas<double> {
  static constexpr auto gemm = cblas_dgemm;
  static constexpr auto trsm = cblas_dtrsm;
  static constexpr auto potrf = dpotrf_;
};

constexpr Index largest_slab_product = 65536;
constexpr Index least_slab = 2048;
constexpr Index most_slabs = 128;

struct Range {
  Index first;
  Index count;
};

// Rows × cols of the product, summed over a range of its depth, into `out` with rows `stride`
// apart.
template <class T>
void multiply_block(MatrixView<T> a, MatrixView<T> b, const Product& product, Range rows,
                    Range cols, Range depth, T* out, Index stride) {
  const bool flip_a = product.a == Transpose::yes;
  const bool flip_b = product.b == Transpose::yes;
  Blas<T>::gemm(CblasRowMajor, flip_a ? CblasTrans : CblasNoTrans,
                flip_b ? CblasTrans : CblasNoTrans, rows.count, cols.count, depth.count,
                product.scale, flip_a ? &a(depth.first, rows.first) : &a(rows.first, depth.first),
                a.cols, flip_b ? &b(cols.first, depth.first) : &b(depth.first, cols.first), b.cols,
                product.keep, out, stride);
}

// A small product with long sums, such as ZᵀZ: threads take slabs of the sums.
template <class T>
void multiply_by_slabs(MatrixView<T> a, MatrixView<T> b, const Product& product, Index depth,
                       MatrixSpan<T> c) {
  const Index slab = std::max(least_slab, block_count(depth, most_slabs));
  Matrix<T> parts(block_count(depth, slab), c.size());
  parallel_blocks(depth, slab, [&](Index first, Index count) {
    multiply_block(a, b, {product.a, product.b}, {0, c.rows}, {0, c.cols}, {first, count},
                   parts.row(first / slab).data(), c.cols);
  });
  std::vector<double> sums(c.size());
  for (Index p = 0; p < parts.rows(); ++p) {
    for (Index i = 0; i < c.size(); ++i) sums[i] += parts(p, i);
  }
  for (Index i = 0; i < c.size(); ++i) {
    const T kept = product.keep == 0 ? 0 : product.keep * c.data[i];
    c.data[i] = static_cast<T>(product.scale * sums[i] + kept);
  }
}

// BLAS copies both operands of each tile, so tiles are large. They are halved to give threads
// enough of them, while that copying stays a small part of the work.
std::pair<Index, Index> tile_shape(Index rows, Index cols, Index depth) {
  constexpr Index largest_side = 1024;
  constexpr Index least_side = 192;
  constexpr Index enough_tiles = 16;
  constexpr Index least_work = Index{1} << 20;
  const auto side = [](Index size, Index parts) { return block_count(size, 16 * parts) * 16; };
  Index down = block_count(rows, largest_side);
  Index across = block_count(cols, largest_side);
  while (down * across < enough_tiles) {
    const Index height = block_count(rows, down);
    const Index width = block_count(cols, across);
    if (std::max(height, width) < 2 * least_side || height * width * depth < least_work) break;
    (height >= width ? down : across) *= 2;
  }
  return {side(rows, down), side(cols, across)};
}

// AAᵀ or AᵀA: only the tiles on and above the diagonal are multiplied.
template <class T>
bool multiply_if_symmetric(MatrixView<T> a, MatrixView<T> b, const Product& product, Index depth,
                           MatrixSpan<T> c) {
  constexpr Index least_order = 1024;
  const bool is_symmetric =
      a.data == b.data && a.rows == b.rows && a.cols == b.cols && product.a != product.b;
  if (!is_symmetric || product.keep != 0 || c.rows < least_order || depth == 0) return false;
  const Index tiles = std::max<Index>(5, block_count(c.rows, 768));
  const Index side = block_count(c.rows, 16 * tiles) * 16;
  parallel_for(tiles * tiles, [&](Index tile) {
    const Range rows{tile / tiles * side, std::min(side, c.rows - tile / tiles * side)};
    const Range cols{tile % tiles * side, std::min(side, c.cols - tile % tiles * side)};
    if (cols.first < rows.first || cols.count <= 0) return;
    multiply_block(a, b, product, rows, cols, {0, depth}, &c(rows.first, cols.first), c.cols);
    for (Index j = cols.first; cols.first > rows.first && j < cols.first + cols.count; ++j) {
      for (Index i = rows.first; i < rows.first + rows.count; ++i) c(j, i) = c(i, j);
    }
  });
  return true;
}

// False if A is not binary, or the product is too small to repay the tables.
bool multiply_if_binary(ConstView a, ConstView b, const Product& product, View c) {
  constexpr Index least_side = 96;
  if (product.b == Transpose::yes || std::min({c.rows, c.cols, b.rows}) < least_side) return false;
  std::optional<Bits> bits = as_bits(a);
  if (!bits) return false;
  if (product.a == Transpose::yes) bits = bits->transposed();
  multiply_bits(*bits, b, product.scale, product.keep, c);
  return true;
}

}  // namespace

template <class T>
void multiply_into(MatrixView<T> a, MatrixView<T> b, const Product& product, MatrixSpan<T> c) {
  if (c.size() == 0) return;
  if constexpr (std::is_same_v<T, float>) {
    if (multiply_if_binary(a, b, product, c)) return;
  }
  const Index depth = product.a == Transpose::yes ? a.rows : a.cols;
  if (multiply_if_symmetric(a, b, product, depth, c)) return;
  if (depth == 0 || (depth > least_slab && c.size() <= largest_slab_product)) {
    multiply_by_slabs(a, b, product, depth, c);
    return;
  }
  const auto shape = tile_shape(c.rows, c.cols, depth);
  const Index tile_rows = shape.first;
  const Index tile_cols = shape.second;
  const Index across = block_count(c.cols, tile_cols);
  parallel_for(block_count(c.rows, tile_rows) * across, [&](Index tile) {
    const Index row = tile / across * tile_rows;
    const Index col = tile % across * tile_cols;
    multiply_block(a, b, product, {row, std::min(tile_rows, c.rows - row)},
                   {col, std::min(tile_cols, c.cols - col)}, {0, depth}, &c(row, col), c.cols);
  });
}

// A panel of columns at a time, with the rows below it shared among the threads. LAPACK's
// upper triangle, column by column, is our lower one.
template <class T>
Index factorise(MatrixSpan<T> m) {
  const int stride = m.cols;
  constexpr Index panel = 256;
  for (Index first = 0; first < m.rows; first += panel) {
    const int width = std::min(panel, m.rows - first);
    int failed_row = 0;
    Blas<T>::potrf("U", &width, &m(first, first), &stride, &failed_row, 1);
    if (failed_row != 0) return first + failed_row;
    const Index next = first + width;
    parallel_blocks(m.rows - next, panel, [&](Index row, Index count) {
      Blas<T>::trsm(CblasRowMajor, CblasRight, CblasLower, CblasTrans, CblasNonUnit, count, width,
                    1, &m(first, first), stride, &m(next + row, first), stride);
    });
    // From the bottom up, so that the longest rows start first.
    parallel_blocks(m.rows - next, panel, [&](Index skipped, Index count) {
      const Index row = m.rows - skipped - count;
      multiply_block<T>(m, m, {.b = Transpose::yes, .scale = -1, .keep = 1}, {row, count},
                        {next, row + count - next}, {first, width}, &m(row, next), stride);
    });
  }
  return 0;
}

template <class T>
void solve_in_place(MatrixSpan<T> matrix, MatrixSpan<T> right) {
  const int order = matrix.rows;
  if (order == 0) return;
  if (const Index row = factorise(matrix); row != 0) {
    throw std::runtime_error("the matrix is not positive definite, at row " + std::to_string(row));
  }
  parallel_blocks(right.cols, 128, [&](Index first, Index count) {
    for (const CBLAS_TRANSPOSE side : {CblasNoTrans, CblasTrans}) {
      Blas<T>::trsm(CblasRowMajor, CblasLeft, CblasLower, side, CblasNonUnit, order, count, 1,
                    matrix.data, order, right.data + first, right.cols);
    }
  });
}

template void multiply_into(ConstView, ConstView, const Product&, View);
template void multiply_into(MatrixView<double>, MatrixView<double>, const Product&,
                            MatrixSpan<double>);
template Index factorise(MatrixSpan<double>);
template void solve_in_place(View, View);
template void solve_in_place(MatrixSpan<double>, MatrixSpan<double>);

}  // namespace taskdict
