#include "geometry/block_kernels.hpp"

#include <algorithm>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geometry/block_kernels.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace taskdict::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Where a vector is narrower than a row of a block, the loops over `lane` make several passes.
constexpr hn::CappedTag<double, block_width> tag;
using Vector = hn::Vec<decltype(tag)>;
static_assert(block_width == 4, "the loops below are unrolled for four vectors");

HWY_INLINE Vector load(const BlockRow& row, std::size_t lane) {
  return hn::LoadU(tag, row.data() + lane);
}

HWY_INLINE void store(Vector vector, BlockRow& row, std::size_t lane) {
  hn::StoreU(vector, tag, row.data() + lane);
}

/// sum + factor·vector
HWY_INLINE Vector plus(Vector sum, double factor, Vector vector) {
  return hn::MulAdd(hn::Set(tag, factor), vector, sum);
}

/// sum − factor·vector
HWY_INLINE Vector minus(Vector sum, double factor, Vector vector) {
  return hn::NegMulAdd(hn::Set(tag, factor), vector, sum);
}

/// Each band of FD solves a triangular system in the rows of F above it, with its rows as the
/// columns of a block X.
void factorise(const SparseMatrix& matrix, double shift, const FactorPattern& pattern,
               std::span<double> values, std::span<double> pivots) {
  const int* rows = pattern.rows.data();
  std::vector<BlockRow> workspace(matrix.size());
  const Block x = workspace;
  std::vector<Index> filled = pattern.column_starts;
  for (Index band = 0; band * block_width < matrix.size(); ++band) {
    const Index first = band * block_width;
    const Index last = std::min(first + block_width, matrix.size());
    for (Index i = first; i < last; ++i) {
      for (Index p = matrix.starts[i]; p < matrix.starts[i + 1]; ++p) {
        if (matrix.columns[p] <= i) x[matrix.columns[p]][i - first] = matrix.values[p];
      }
    }
    for (Index q = pattern.band_starts[band]; q < pattern.band_starts[band + 1]; ++q) {
      const int j = pattern.columns[q];
      const BlockRow solved = std::exchange(x[j], {});
      if (j >= first) {
        const double pivot = solved[j - first] - shift;
        pivots[j] = pivot != 0 ? pivot : 1e-16 * shift;
      }
      Index end = filled[j];
      for (; end < pattern.column_starts[j + 1] && rows[end] < last; ++end) {
        values[end] = solved[rows[end] - first] / pivots[j];
      }
      filled[j] = end;
      for (std::size_t lane = 0; lane < block_width; lane += hn::Lanes(tag)) {
        const Vector known = load(solved, lane);
        for (Index p = pattern.column_starts[j]; p < end; ++p) {
          BlockRow& row = x[rows[p]];
          store(minus(load(row, lane), values[p], known), row, lane);
        }
      }
    }
  }
}

void solve_factored(const FactorPattern& pattern, std::span<const double> values,
                    std::span<const double> pivots, Block x) {
  const Index* starts = pattern.column_starts.data();
  const int* rows = pattern.rows.data();
  for (std::size_t lane = 0; lane < block_width; lane += hn::Lanes(tag)) {
    for (Index j = 0; j < std::ssize(x); ++j) {
      const Vector known = load(x[j], lane);
      for (Index p = starts[j], end = starts[j + 1]; p < end; ++p) {
        BlockRow& row = x[rows[p]];
        store(minus(load(row, lane), values[p], known), row, lane);
      }
      store(hn::Div(known, hn::Set(tag, pivots[j])), x[j], lane);
    }
    // Two sums hide the latency of an addition, and the row that was solved last is read last.
    for (Index j = std::ssize(x) - 1; j >= 0; --j) {
      Vector even = load(x[j], lane);
      Vector odd = hn::Zero(tag);
      Index p = starts[j + 1] - 1;
      for (; p > starts[j]; p -= 2) {
        even = minus(even, values[p], load(x[rows[p]], lane));
        odd = minus(odd, values[p - 1], load(x[rows[p - 1]], lane));
      }
      if (p == starts[j]) even = minus(even, values[p], load(x[rows[p]], lane));
      store(hn::Add(even, odd), x[j], lane);
    }
  }
}

// The two products take two blocks of V at a time. An odd one out is paired with itself.

void project(ConstBlock v, ConstBlock x, Block c) {
  const Index blocks = std::ssize(c) / block_width;
  for (Index first = 0; first < blocks; first += 2) {
    const Index second = std::min(first + 1, blocks - 1);
    const BlockRow* a = &v[first * x.size()];
    const BlockRow* b = &v[second * x.size()];
    for (std::size_t lane = 0; lane < block_width; lane += hn::Lanes(tag)) {
      Vector a0 = hn::Zero(tag), a1 = a0, a2 = a0, a3 = a0, b0 = a0, b1 = a0, b2 = a0, b3 = a0;
      for (std::size_t i = 0; i < x.size(); ++i) {
        const Vector row = load(x[i], lane);
        a0 = plus(a0, a[i][0], row), b0 = plus(b0, b[i][0], row);
        a1 = plus(a1, a[i][1], row), b1 = plus(b1, b[i][1], row);
        a2 = plus(a2, a[i][2], row), b2 = plus(b2, b[i][2], row);
        a3 = plus(a3, a[i][3], row), b3 = plus(b3, b[i][3], row);
      }
      BlockRow* ca = &c[first * block_width];
      BlockRow* cb = &c[second * block_width];
      store(a0, ca[0], lane), store(b0, cb[0], lane);
      store(a1, ca[1], lane), store(b1, cb[1], lane);
      store(a2, ca[2], lane), store(b2, cb[2], lane);
      store(a3, ca[3], lane), store(b3, cb[3], lane);
    }
  }
}

void subtract_product(ConstBlock v, ConstBlock c, Block x) {
  constexpr std::array<BlockRow, block_width> zeros{};
  const Index blocks = std::ssize(c) / block_width;
  for (Index first = 0; first < blocks; first += 2) {
    const Index second = std::min(first + 1, blocks - 1);
    const BlockRow* a = &v[first * x.size()];
    const BlockRow* b = &v[second * x.size()];
    const BlockRow* ca = &c[first * block_width];
    const BlockRow* cb = second == first ? zeros.data() : &c[second * block_width];
    for (std::size_t lane = 0; lane < block_width; lane += hn::Lanes(tag)) {
      const Vector a0 = load(ca[0], lane), b0 = load(cb[0], lane);
      const Vector a1 = load(ca[1], lane), b1 = load(cb[1], lane);
      const Vector a2 = load(ca[2], lane), b2 = load(cb[2], lane);
      const Vector a3 = load(ca[3], lane), b3 = load(cb[3], lane);
      for (std::size_t i = 0; i < x.size(); ++i) {
        Vector row = load(x[i], lane);
        row = minus(minus(row, a[i][0], a0), b[i][0], b0);
        row = minus(minus(row, a[i][1], a1), b[i][1], b1);
        row = minus(minus(row, a[i][2], a2), b[i][2], b2);
        row = minus(minus(row, a[i][3], a3), b[i][3], b3);
        store(row, x[i], lane);
      }
    }
  }
}

}  // namespace taskdict::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace taskdict {

HWY_EXPORT(factorise);
HWY_EXPORT(solve_factored);
HWY_EXPORT(project);
HWY_EXPORT(subtract_product);

void factorise(const SparseMatrix& matrix, double shift, const FactorPattern& pattern,
               std::span<double> values, std::span<double> pivots) {
  HWY_DYNAMIC_DISPATCH(factorise)(matrix, shift, pattern, values, pivots);
}

void solve_factored(const FactorPattern& pattern, std::span<const double> values,
                    std::span<const double> pivots, Block x) {
  HWY_DYNAMIC_DISPATCH(solve_factored)(pattern, values, pivots, x);
}

void project(ConstBlock v, ConstBlock x, Block c) {
  HWY_DYNAMIC_DISPATCH(project)(v, x, c);
}

void subtract_product(ConstBlock v, ConstBlock c, Block x) {
  HWY_DYNAMIC_DISPATCH(subtract_product)(v, c, x);
}

}  // namespace taskdict
#endif
