// Small products in registers, and with them the layers of a network on a block of rows that stays
// in the first cache. Highway includes an -inl file once for each instruction set.
#if defined(TASKDICT_CPU_LAYERS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TASKDICT_CPU_LAYERS_INL
#undef TASKDICT_CPU_LAYERS_INL
#else
#define TASKDICT_CPU_LAYERS_INL
#endif

#include "backend/cpu/lanes-inl.hpp"
#include "contract/network.hpp"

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

constexpr int tile_height = 6;  // Its sums take 12 of AVX2's 16 registers.
constexpr Index block_rows = 4 * tile_height;

/// Where a layer leaves a block's rows, before and after it shrinks them.
struct LayerOutputs {
  float* inputs;  ///< May be null.
  float* codes;
};

/// Layer l + 1 of a padded network. The first reads signals, and its inputs are the `drive`, xW.
/// The others read that and the codes of the layer before.
HWY_INLINE void run_layer(const Network& network, Index l, ConstView before, const float* drive,
                          LayerOutputs outputs) {
  const float* thresholds = network.weights.row(network.threshold_row(l));
  const bool nonnegative = network.nonnegative;
  // shrink(a, θ) = max(a, θ) + min(a, −θ), whichever sign θ has.
  const auto shrink = [=](Index at, Index column, Floats input) HWY_ATTR {
    const Floats threshold = hn::Load(floats, thresholds + column);
    const Floats lower = nonnegative ? hn::Neg(threshold) : hn::Min(input, hn::Neg(threshold));
    if (outputs.inputs != nullptr) hn::Store(input, floats, outputs.inputs + at);
    hn::StoreU(hn::Add(hn::Max(input, threshold), lower), floats, outputs.codes + at);
  };
  if (l == 0) {
    multiply_tiles<tile_height>(as_it_is(before), network.weights.slice(0, before.cols), Nothing(),
                                shrink);
  } else {
    multiply_tiles<tile_height>(
        as_it_is(before), network.weights.slice(network.lateral_row(l), network.atoms()),
        [=](Index at) HWY_ATTR { return hn::Load(floats, drive + at); }, shrink);
  }
}

/// Copies the columns that both have, for each row of the source.
HWY_INLINE void copy_rows(ConstView source, View target) {
  const Index width = source.cols < target.cols ? source.cols : target.cols;
  for (Index i = 0; i < source.rows; ++i) copy_floats(source.row(i), width, target.row(i));
}

}  // namespace taskdict::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
