#pragma once

#include "parts/warp.cuh"

namespace taskdict::kernels {

/// With a factor of 0, the matrix is not read.
__global__ void scale(float factor, View matrix) {
  for (Index i = thread_in_grid(); i < matrix.size(); i += threads_in_grid()) {
    matrix.data[i] = factor == 0 ? 0 : factor * matrix.data[i];
  }
}

}  // namespace taskdict::kernels
