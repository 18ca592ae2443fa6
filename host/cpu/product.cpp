// Matrix products, as single-threaded BLAS calls on blocks that depend on the shapes alone.
#include <cblas.h>

#include "core/matrix.hpp"
#include "core/parallel.hpp"
#include "cpu/operations.hpp"

namespace taskdict::cpu {
namespace {

constexpr Index tile_rows = 512;
constexpr Index tile_cols = 1024;
constexpr Index least_slab = 2048;
constexpr Index most_slabs = 128;

struct Range {
  Index first;
  Index count;
};

// Rows × cols of the product, summed over a range of its depth, into `out` with rows `stride`
// apart.
void multiply_block(ConstView a, ConstView b, const Product& product, Range rows, Range cols,
                    Range depth, float* out, Index stride) {
  const bool flip_a = product.a == Transpose::yes;
  const bool flip_b = product.b == Transpose::yes;
  cblas_sgemm(CblasRowMajor, flip_a ? CblasTrans : CblasNoTrans, flip_b ? CblasTrans : CblasNoTrans,
              rows.count, cols.count, depth.count, product.scale,
              flip_a ? &a(depth.first, rows.first) : &a(rows.first, depth.first), a.cols,
              flip_b ? &b(cols.first, depth.first) : &b(depth.first, cols.first), b.cols,
              product.keep, out, stride);
}

// A small product with long sums, such as ZᵀZ: threads take slabs of the sums.
void multiply_by_slabs(ConstView a, ConstView b, const Product& product, Index depth, View c) {
  const Index slab = std::max(least_slab, block_count(depth, most_slabs));
  Matrix<float> parts(block_count(depth, slab), c.size());
  parallel_blocks(depth, slab, [&](Index first, Index count) {
    multiply_block(a, b, {product.a, product.b}, {0, c.rows}, {0, c.cols}, {first, count},
                   parts.row(first / slab).data(), c.cols);
  });
  std::vector<double> sums(c.size());
  for (Index p = 0; p < parts.rows(); ++p) {
    for (Index i = 0; i < c.size(); ++i) sums[i] += parts(p, i);
  }
  for (Index i = 0; i < c.size(); ++i) {
    const float kept = product.keep == 0 ? 0 : product.keep * c.data[i];
    c.data[i] = static_cast<float>(product.scale * sums[i] + kept);
  }
}

}  // namespace

void multiply(ConstView a, ConstView b, const Product& product, Index depth, View c) {
  if (depth == 0 || (depth > least_slab && c.size() <= tile_rows * tile_rows / 4)) {
    multiply_by_slabs(a, b, product, depth, c);
    return;
  }
  const Index across = block_count(c.cols, tile_cols);
  parallel_for(block_count(c.rows, tile_rows) * across, [&](Index tile) {
    const Index row = tile / across * tile_rows;
    const Index col = tile % across * tile_cols;
    multiply_block(a, b, product, {row, std::min(tile_rows, c.rows - row)},
                   {col, std::min(tile_cols, c.cols - col)}, {0, depth}, &c(row, col), c.cols);
  });
}

}  // namespace taskdict::cpu
