#pragma once

#include "parts/warp.cuh"

namespace taskdict::kernels {

/// For dictionaries and classifiers, which fit in the cache and so need no tiles.
__global__ void transpose(ConstView matrix, View transposed) {
  for (Index i = thread_in_grid(); i < transposed.size(); i += threads_in_grid()) {
    transposed.data[i] = matrix(i % transposed.cols, i / transposed.cols);
  }
}

}  // namespace taskdict::kernels
