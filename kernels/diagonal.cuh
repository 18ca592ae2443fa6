#pragma once

#include "parts/warp.cuh"

namespace taskdict::kernels {

__global__ void diagonal(ConstView matrix, float* entries) {
  for (Index i = thread_in_grid(); i < matrix.rows; i += threads_in_grid()) {
    entries[i] = matrix(i, i);
  }
}

}  // namespace taskdict::kernels
