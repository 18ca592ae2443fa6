#pragma once

#include "parts/warp.cuh"

namespace taskdict::kernels {

/// In float64, where no square of a float32 number overflows or vanishes.
__global__ void normalise(View rows, float* norms) {
  for (Index row = warp_in_grid(); row < rows.rows; row += warps_in_grid()) {
    float* entries = rows.row(row);
    const double norm = sqrt(warp_dot(entries, entries, rows.cols));
    const double scale = norm == 0 ? 0 : 1 / norm;
    for (Index j = lane(); j < rows.cols; j += warp_size) {
      entries[j] = static_cast<float>(entries[j] * scale);
    }
    if (lane() == 0) norms[row] = static_cast<float>(norm);
  }
}

}  // namespace taskdict::kernels
