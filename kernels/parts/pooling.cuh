// What pooling and its adjoint share.
#pragma once

#include "contract/options.hpp"
#include "parts/warp.cuh"

namespace taskdict::kernels {

constexpr float two_over_pi = 0.636619772F;

__device__ inline float activate(Activation activation, float z) {
  return activation == Activation::atan ? two_over_pi * atanf(z) : z;
}

/// ∂ℓ/∂z for an entry z of a row's code, from the slope of that atom's sum. `Pass` is Forward or
/// UnrolledForward. Segments with null pointers stand for one of each row, with the weight 1.
template <class Pass>
__device__ float code_slope(const Pass& forward, Index row, float z, float sum_slope) {
  const float gain = forward.activation == Activation::atan ? two_over_pi / (1 + z * z) : 1;
  const float* weights = forward.segments.weights;
  return (weights == nullptr ? 1 : weights[row]) * gain * sum_slope;
}

/// The last segment that starts at or before `row`, which so is not an empty one.
__device__ inline Index segment_of(const Segments& segments, Index row) {
  if (segments.offsets == nullptr) return row;
  Index low = 0;
  Index high = segments.count;
  while (high - low > 1) {
    const Index middle = (low + high) / 2;
    if (segments.offsets[middle] <= row) {
      low = middle;
    } else {
      high = middle;
    }
  }
  return low;
}

struct RowRange {
  Index first;
  Index end;
};

/// One of `parts` nearly equal shares of the rows first … end − 1.
__device__ inline RowRange share_of(Index first, Index end, Index part, Index parts) {
  return {first + (end - first) * part / parts, first + (end - first) * (part + 1) / parts};
}

}  // namespace taskdict::kernels
