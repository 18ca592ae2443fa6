// Small products in registers. Highway includes an -inl file once for each instruction set.
#if defined(TASKDICT_CPU_TILES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TASKDICT_CPU_TILES_INL
#undef TASKDICT_CPU_TILES_INL
#else
#define TASKDICT_CPU_TILES_INL
#endif

#include "backend/cpu/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace taskdict::cpu::HWY_NAMESPACE {

constexpr Index tile_width = 2 * float_lanes;

/// A left factor, whose entry (i, k) is data[i · down + k · across].
struct Strided {
  const float* data;
  Index rows;
  Index down;
  Index across;
};

HWY_INLINE Strided as_it_is(ConstView matrix) {
  return {matrix.data, matrix.rows, matrix.cols, 1};
}

HWY_INLINE Strided transposed(ConstView matrix) {
  return {matrix.data, matrix.cols, 1, matrix.cols};
}

/// Calls finish(at, column, start(at) + AB) for each vector of the product, which begins `at`
/// entries into it. A has a multiple of Height rows, and B aligned rows of whole tiles.
template <int Height, class Start, class Finish>
HWY_NOINLINE void multiply_tiles(Strided a, ConstView b, Start start, Finish finish) {
  for (Index row = 0; row < a.rows; row += Height) {
    for (Index column = 0; column < b.cols; column += tile_width) {
      const Index corner = row * b.cols + column;
      Floats sums[Height][2];
      for (int i = 0; i < Height; ++i) {
        for (int j = 0; j < 2; ++j) sums[i][j] = start(corner + i * b.cols + j * float_lanes);
      }
      const float* left = a.data + row * a.down;
#pragma GCC unroll 4
      for (Index k = 0; k < b.rows; ++k) {
        const float* right = b.row(k) + column;
        const Floats pair[2] = {hn::Load(floats, right), hn::Load(floats, right + float_lanes)};
        for (int i = 0; i < Height; ++i) {
          const Floats entry = hn::Set(floats, left[i * a.down + k * a.across]);
          for (int j = 0; j < 2; ++j) sums[i][j] = hn::MulAdd(entry, pair[j], sums[i][j]);
        }
      }
#pragma GCC unroll 8
      for (int i = 0; i < Height; ++i) {
        finish(corner + i * b.cols, column, sums[i][0]);
        finish(corner + i * b.cols + float_lanes, column + float_lanes, sums[i][1]);
      }
    }
  }
}

/// A start for sums that add to nothing.
struct Nothing {
  HWY_INLINE Floats operator()(Index /*at*/) const { return hn::Zero(floats); }
};

}  // namespace taskdict::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
