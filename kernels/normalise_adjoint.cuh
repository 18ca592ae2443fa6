#pragma once

#include "parts/warp.cuh"

namespace taskdict::kernels {

/// g becomes (g − (g · x) x) / ‖y‖.
__global__ void normalise_adjoint(ConstView rows, const float* norms, View slopes) {
  for (Index row = warp_in_grid(); row < rows.rows; row += warps_in_grid()) {
    float* slope = slopes.row(row);
    const double along = warp_dot(rows.row(row), slope, rows.cols);
    const double scale = norms[row] == 0 ? 0 : 1.0 / norms[row];
    for (Index j = lane(); j < rows.cols; j += warp_size) {
      slope[j] = static_cast<float>((slope[j] - along * rows(row, j)) * scale);
    }
  }
}

}  // namespace taskdict::kernels
