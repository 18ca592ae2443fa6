#pragma once

#include "parts/activation.cuh"
#include "parts/warp.cuh"

namespace taskdict::kernels {

/// The last segment that starts at or before `row`, which so is not an empty one.
__device__ inline Index segment_of(const Segments& segments, Index row) {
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

__global__ void pool_adjoint(ConstView codes, Segments segments, Activation activation,
                             ConstView sum_slopes, View code_slopes) {
  for (Index row = warp_in_grid(); row < codes.rows; row += warps_in_grid()) {
    const float* slopes = sum_slopes.row(segment_of(segments, row));
    const float weight = segments.weights[row];
    for (Index j = lane(); j < codes.cols; j += warp_size) {
      code_slopes(row, j) = weight * activation_slope(activation, codes(row, j)) * slopes[j];
    }
  }
}

}  // namespace taskdict::kernels
