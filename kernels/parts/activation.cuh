#pragma once

#include <cuda_runtime.h>

#include <cmath>

#include "contract/options.hpp"

namespace taskdict::kernels {

constexpr float two_over_pi = 0.636619772F;

__device__ inline float activate(Activation activation, float z) {
  return activation == Activation::atan ? two_over_pi * atanf(z) : z;
}

__device__ inline float activation_slope(Activation activation, float z) {
  return activation == Activation::atan ? two_over_pi / (1 + z * z) : 1;
}

}  // namespace taskdict::kernels
