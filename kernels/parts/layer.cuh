// What a network's shrinkage and its adjoint share.
#pragma once

#include "parts/warp.cuh"

namespace taskdict::kernels {

/// One layer, on a chunk of the rows.
struct Layer {
  const float* thresholds = nullptr;  ///< θ
  bool nonnegative = false;
  View inputs;  ///< a

  /// Whether each of the two terms of shrink(a, θ) is not zero.
  __device__ bool is_above(float input, Index atom) const { return input > thresholds[atom]; }
  __device__ bool is_below(float input, Index atom) const {
    return !nonnegative && input < -thresholds[atom];
  }
};

}  // namespace taskdict::kernels
