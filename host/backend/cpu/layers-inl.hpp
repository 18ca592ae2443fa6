// The layers of a network on a block of rows, small enough to stay in the first cache. Highway
// includes an -inl file once for each instruction set.
#if defined(TASKDICT_CPU_LAYERS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TASKDICT_CPU_LAYERS_INL
#undef TASKDICT_CPU_LAYERS_INL
#else
#define TASKDICT_CPU_LAYERS_INL
#endif

#include "backend/cpu/tiles-inl.hpp"
#include "contract/network.hpp"

HWY_BEFORE_NAMESPACE();
namespace taskdict::cpu::HWY_NAMESPACE {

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
