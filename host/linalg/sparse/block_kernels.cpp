#include "linalg/sparse/blocks.hpp"

#include <algorithm>

#include "core/instruction_sets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "linalg/sparse/block_kernels.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace taskdict::HWY_NAMESPACE {
#include "linalg/sparse/row_vectors.inc"

/// So many rows of two blocks of X stay in the first cache while V goes by.
constexpr Index tile_rows = 256;

/// The same rows of `Vs` blocks of V and `Xs` blocks of X.
template <int Vs, int Xs>
struct Tile {
  Index rows;
  Index square;  ///< The first of its consecutive squares in C.
  std::array<const BlockRow*, Vs> v;
  std::array<BlockRow*, Xs> x;
  const BlockRow* next_v;  ///< Tiles are too short for the processor to fetch ahead on its own.
};

/// Covers V and X with tiles of two squares where it can, which keep eight sums in flight.
template <class Kernel>
HWY_INLINE void for_each_tile(Blocks v, Blocks x, const Kernel& kernel) {
  const Index vs = std::ssize(v);
  const Index xs = std::ssize(x);
  for (Index at = 0; at < std::ssize(x[0]); at += tile_rows) {
    const Index rows = std::min(tile_rows, std::ssize(x[0]) - at);
    for (Index j = 0; j < xs; j += 2) {
      for (Index i = 0; i < vs; ++i) {
        const Index square = i * xs + j;
        const BlockRow* next = &v[std::min(i + 1, vs - 1)][at];
        if (j + 1 < xs) {
          kernel(Tile<1, 2>{rows, square, {&v[i][at]}, {&x[j][at], &x[j + 1][at]}, next});
        } else if (xs == 1 && i + 1 < vs) {
          kernel(Tile<2, 1>{rows, square, {&v[i][at], next}, {&x[j][at]}, next});
          ++i;
        } else {
          kernel(Tile<1, 1>{rows, square, {&v[i][at]}, {&x[j][at]}, next});
        }
      }
    }
  }
}

/// C ← C − VᵀX
struct Projection {
  Square* c;

  template <int Vs, int Xs>
  void operator()(const Tile<Vs, Xs> tile) const {
    for (std::size_t lane = 0; lane < block_width; lane += hn::Lanes(tag)) {
      Quad first = Quad::from(c[tile.square].data(), lane);
      Quad second = Quad::from(c[tile.square + Vs * Xs - 1].data(), lane);
      for (Index i = 0; i < tile.rows; ++i) {
        if (Xs == 2) hwy::Prefetch(tile.next_v + i);
        first.subtract_outer(tile.v[0][i], load(tile.x[0][i], lane));
        if (Vs * Xs == 2) second.subtract_outer(tile.v.back()[i], load(tile.x.back()[i], lane));
      }
      first.store_to(c[tile.square].data(), lane);
      if (Vs * Xs == 2) second.store_to(c[tile.square + 1].data(), lane);
    }
  }
};

/// X ← X − VC
struct Subtraction {
  const Square* c;

  template <int Vs, int Xs>
  void operator()(const Tile<Vs, Xs> tile) const {
    for (std::size_t lane = 0; lane < block_width; lane += hn::Lanes(tag)) {
      const Quad first = Quad::from(c[tile.square].data(), lane);
      const Quad second = Quad::from(c[tile.square + Vs * Xs - 1].data(), lane);
      for (Index i = 0; i < tile.rows; ++i) {
        Vector row = first.taken_from(load(tile.x[0][i], lane), tile.v[0][i]);
        if constexpr (Vs == 2) row = hn::Add(row, second.taken_from(hn::Zero(tag), tile.v[1][i]));
        if constexpr (Xs == 2) {
          hwy::Prefetch(tile.next_v + i);
          store(second.taken_from(load(tile.x[1][i], lane), tile.v[0][i]), tile.x[1][i], lane);
        }
        store(row, tile.x[0][i], lane);
      }
    }
  }
};

std::vector<Square> project(Blocks v, Blocks x) {
  std::vector<Square> c(v.size() * x.size());
  for_each_tile(v, x, Projection{c.data()});
  for (Square& square : c) {
    for (BlockRow& row : square) {
      for (double& entry : row) entry = -entry;
    }
  }
  return c;
}

void subtract_product(Blocks v, std::span<const Square> c, Blocks x) {
  for_each_tile(v, x, Subtraction{c.data()});
}

void multiply_by(Block x, const Square& t) {
  const Square factor = t;
  for (BlockRow& row : x) {
    const BlockRow old = row;
    for (std::size_t lane = 0; lane < block_width; lane += hn::Lanes(tag)) {
      store(hn::Neg(Quad::from(factor.data(), lane).taken_from(hn::Zero(tag), old)), row, lane);
    }
  }
}

BlockRow residual_squares(const SparseMatrix& matrix, ConstBlock x, const BlockRow& values,
                          std::span<const double> weights) {
  BlockRow squares;
  for (std::size_t lane = 0; lane < block_width; lane += hn::Lanes(tag)) {
    Vector sum = hn::Zero(tag);
    for (Index i = 0; i < matrix.size(); ++i) {
      Vector residual = hn::Mul(load(values, lane), load(x[i], lane));
      for (Index p = matrix.starts[i]; p < matrix.starts[i + 1]; ++p) {
        residual = minus(residual, matrix.values[p], load(x[matrix.columns[p]], lane));
      }
      sum = hn::MulAdd(hn::Set(tag, weights[i]), hn::Mul(residual, residual), sum);
    }
    store(sum, squares, lane);
  }
  return squares;
}

}  // namespace taskdict::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace taskdict {

HWY_EXPORT(project);
HWY_EXPORT(subtract_product);
HWY_EXPORT(multiply_by);
HWY_EXPORT(residual_squares);

std::vector<Square> project(Blocks v, Blocks x) {
  return HWY_DYNAMIC_DISPATCH(project)(v, x);
}

void subtract_product(Blocks v, std::span<const Square> c, Blocks x) {
  HWY_DYNAMIC_DISPATCH(subtract_product)(v, c, x);
}

void multiply_by(Block x, const Square& t) {
  HWY_DYNAMIC_DISPATCH(multiply_by)(x, t);
}

BlockRow residual_squares(const SparseMatrix& matrix, ConstBlock x, const BlockRow& values,
                          std::span<const double> weights) {
  return HWY_DYNAMIC_DISPATCH(residual_squares)(matrix, x, values, weights);
}

}  // namespace taskdict
#endif
