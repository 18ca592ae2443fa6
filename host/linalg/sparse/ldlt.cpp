#include "linalg/sparse/ldlt.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/instruction_sets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "linalg/sparse/ldlt.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace taskdict::HWY_NAMESPACE {
#include "linalg/sparse/row_vectors.inc"

/// Rows of F. Those of a large mesh come from main memory.
constexpr Index fetch_ahead = 48;

/// X ← X − FQ, for the pattern's rows `first` … `last` − 1 of one panel.
HWY_INLINE void eliminate(const int* rows, const BlockRow* f, Index first, Index last,
                          const Quad& q, BlockRow* x, std::size_t lane) {
  for (Index p = first; p < last; ++p) {
    hwy::Prefetch(f + p + fetch_ahead);
    BlockRow& row = x[rows[p]];
    store(q.taken_from(load(row, lane), f[p]), row, lane);
  }
}

/// Turns a row of the Schur complement into one of F, given the factors of the square above it.
HWY_INLINE BlockRow substitute(const BlockRow& row, const Square& s) {
  const double a = row[0];
  const double b = row[1] - a * s[1][0];
  const double c = row[2] - a * s[2][0] - b * s[2][1];
  const double d = row[3] - a * s[3][0] - b * s[3][1] - c * s[3][2];
  return {{a / s[0][0], b / s[1][1], c / s[2][2], d / s[3][3]}};
}

/// In place. An infinite pivot silences a row beyond A's size.
HWY_INLINE void factorise_square(Square& s, Index size, double shift) {
  for (Index j = 0; j < block_width; ++j) {
    const double pivot = j < size ? s[j][j] - shift : HUGE_VAL;
    s[j][j] = pivot != 0 ? pivot : 1e-16 * shift;
    for (Index i = block_width - 1; i > j; --i) {
      const double factor = s[i][j] / s[j][j];
      for (Index k = j + 1; k <= i; ++k) s[i][k] -= factor * s[k][j];
      s[i][j] = factor;
    }
  }
}

/// Panel by panel. A block X gathers the panel's columns of A, less FDFᵀ of each of its sources.
void factorise(const SparseMatrix& matrix, double shift, const FactorPattern& pattern, Block f,
               std::span<Square> squares) {
  const int* rows = pattern.rows.data();
  std::vector<BlockRow> x(pattern.panels() * block_width);
  std::vector<Index> unused = pattern.row_starts;  // Each source's first row that is yet to come.
  for (Index panel = 0; panel < pattern.panels(); ++panel) {
    const Index first = panel * block_width;
    const Index last = std::min(first + block_width, matrix.size());
    for (Index j = first; j < last; ++j) {
      for (Index p = matrix.starts[j]; p < matrix.starts[j + 1]; ++p) {
        if (matrix.columns[p] >= j) x[matrix.columns[p]][j - first] = matrix.values[p];
      }
    }
    for (Index s = pattern.source_starts[panel]; s < pattern.source_starts[panel + 1]; ++s) {
      const int source = pattern.sources[s];
      const Index begin = unused[source];
      const Index end = pattern.row_starts[source + 1];
      const Square& d = squares[source];
      for (std::size_t lane = 0; lane < block_width; lane += hn::Lanes(tag)) {
        Quad q = Quad::zero();  // −Fᵀ, then DFᵀ, of the rows in this panel's square.
        Index p = begin;
        for (; p < end && rows[p] < last; ++p) {
          q.subtract_outer(f[p], load(unit_square[rows[p] - first], lane));
        }
        unused[source] = p;
        q = {hn::Mul(q.a, hn::Set(tag, -d[0][0])), hn::Mul(q.b, hn::Set(tag, -d[1][1])),
             hn::Mul(q.c, hn::Set(tag, -d[2][2])), hn::Mul(q.d, hn::Set(tag, -d[3][3]))};
        eliminate(rows, f.data(), begin, end, q, x.data(), lane);
      }
    }
    Square square;
    for (Index i = 0; i < block_width; ++i) square[i] = std::exchange(x[first + i], {});
    factorise_square(square, last - first, shift);
    for (Index p = pattern.row_starts[panel]; p < pattern.row_starts[panel + 1]; ++p) {
      f[p] = substitute(x[rows[p]], square);
      x[rows[p]] = {};
    }
    squares[panel] = square;
  }
}

/// X ← D⁻¹F⁻¹X
HWY_INLINE void solve_forwards(const FactorPattern& pattern, const BlockRow* f,
                               const Square* squares, BlockRow* x, std::size_t lane) {
  const Index* starts = pattern.row_starts.data();
  const int* rows = pattern.rows.data();
  for (Index panel = 0, panels = pattern.panels(); panel < panels; ++panel) {
    const Square& s = squares[panel];
    Quad q = Quad::from(x + panel * block_width, lane);
    q.b = minus(q.b, s[1][0], q.a);
    q.c = minus(minus(q.c, s[2][0], q.a), s[2][1], q.b);
    q.d = minus(minus(minus(q.d, s[3][0], q.a), s[3][1], q.b), s[3][2], q.c);
    const Quad scaled = {hn::Div(q.a, hn::Set(tag, s[0][0])), hn::Div(q.b, hn::Set(tag, s[1][1])),
                         hn::Div(q.c, hn::Set(tag, s[2][2])), hn::Div(q.d, hn::Set(tag, s[3][3]))};
    scaled.store_to(x + panel * block_width, lane);
    eliminate(rows, f, starts[panel], starts[panel + 1], q, x, lane);
  }
}

/// X ← F⁻ᵀX. Two sums hide the latency of an addition, and the rows solved last are read last.
HWY_INLINE void solve_backwards(const FactorPattern& pattern, const BlockRow* f,
                                const Square* squares, BlockRow* x, std::size_t lane) {
  const Index* starts = pattern.row_starts.data();
  const int* rows = pattern.rows.data();
  for (Index panel = pattern.panels() - 1; panel >= 0; --panel) {
    Quad q = Quad::from(x + panel * block_width, lane);
    Quad other = Quad::zero();
    Index p = starts[panel + 1] - 1;
    for (; p > starts[panel]; p -= 2) {
      hwy::Prefetch(f + std::max<Index>(p - fetch_ahead, 0));
      q.subtract_outer(f[p], load(x[rows[p]], lane));
      other.subtract_outer(f[p - 1], load(x[rows[p - 1]], lane));
    }
    if (p == starts[panel]) q.subtract_outer(f[p], load(x[rows[p]], lane));
    q = q + other;
    const Square& s = squares[panel];
    q.c = minus(q.c, s[3][2], q.d);
    q.b = minus(minus(q.b, s[3][1], q.d), s[2][1], q.c);
    q.a = minus(minus(minus(q.a, s[3][0], q.d), s[2][0], q.c), s[1][0], q.b);
    q.store_to(x + panel * block_width, lane);
  }
}

void solve_factored(const FactorPattern& pattern, ConstBlock f, std::span<const Square> squares,
                    Block x) {
  for (std::size_t lane = 0; lane < block_width; lane += hn::Lanes(tag)) {
    solve_forwards(pattern, f.data(), squares.data(), x.data(), lane);
    solve_backwards(pattern, f.data(), squares.data(), x.data(), lane);
  }
}

}  // namespace taskdict::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace taskdict {

HWY_EXPORT(factorise);
HWY_EXPORT(solve_factored);

ShiftedFactors::ShiftedFactors(const SparseMatrix& matrix, const FactorPattern& pattern,
                               double shift)
    : pattern_(pattern),
      shift_(shift),
      values_(std::ssize(pattern.rows) + HWY_NAMESPACE::fetch_ahead, 1),
      squares_(pattern.panels()) {
  HWY_DYNAMIC_DISPATCH(factorise)(matrix, shift, pattern, values_.add(), squares_);
}

Index ShiftedFactors::eigenvalues_below_shift() const {
  Index count = 0;
  for (const Square& square : squares_) {
    for (Index k = 0; k < block_width; ++k) count += square[k][k] < 0 ? 1 : 0;
  }
  return count;
}

void ShiftedFactors::solve(Block x) const {
  HWY_DYNAMIC_DISPATCH(solve_factored)(pattern_, values_.blocks()[0], squares_, x);
}

}  // namespace taskdict
#endif
