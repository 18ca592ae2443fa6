#pragma once

#include "contract/network.hpp"
#include "parts/pooling.cuh"

namespace taskdict::kernels {

/// Writes the slopes in the codes of a chunk, which starts at row `first` of the batch.
__global__ void pool_adjoint(UnrolledForward forward, ConstView sum_slopes, Index first,
                             ConstView codes, View slopes) {
  for (Index row = warp_in_grid(); row < codes.rows; row += warps_in_grid()) {
    const float* sum_slope = sum_slopes.row(segment_of(forward.segments, first + row));
    for (Index atom = lane(); atom < codes.cols; atom += warp_size) {
      slopes(row, atom) = code_slope(forward, first + row, codes(row, atom), sum_slope[atom]);
    }
  }
}

}  // namespace taskdict::kernels
