// The steps of `draw_rows` before and after Thrust's scan and search.
#pragma once

#include "parts/warp.cuh"

namespace taskdict::kernels {

__global__ void squared_norms(ConstView rows, double* weights) {
  for (Index row = warp_in_grid(); row < rows.rows; row += warps_in_grid()) {
    double sum = 0;
    for (Index j = lane(); j < rows.cols; j += warp_size) {
      sum += double{rows(row, j)} * rows(row, j);
    }
    sum = warp_sum(sum);
    if (lane() == 0) weights[row] = sum;
  }
}

constexpr int round_weights_warps = 16;

/// Scales the weights by a power of two to a total just under 2⁵², and rounds them up to whole
/// numbers. A parallel scan groups its terms differently from run to run, but all sums of these are
/// exact in float64.
///
/// For one block, with a double of shared memory a warp.
__global__ void __launch_bounds__(round_weights_warps* warp_size)
    round_weights(double* weights, Index count) {
  double* warp_totals = shared_memory();
  double total = 0;
  for (Index i = threadIdx.x; i < count; i += blockDim.x) total += weights[i];
  total = warp_sum(total);
  if (lane() == 0) warp_totals[warp_in_block()] = total;
  __syncthreads();
  total = 0;
  for (int warp = 0; warp < round_weights_warps; ++warp) total += warp_totals[warp];
  const double scale = total > 0 ? scalbn(0x1p51, -ilogb(total)) : 0;
  for (Index i = threadIdx.x; i < count; i += blockDim.x) weights[i] = ceil(scale * weights[i]);
}

/// A choice past the end, as when all weights are 0, takes the last row.
__global__ void gather_rows(ConstView rows, const Index* choices, View drawn) {
  for (Index j = warp_in_grid(); j < drawn.rows; j += warps_in_grid()) {
    const float* row = rows.row(choices[j] < rows.rows ? choices[j] : rows.rows - 1);
    for (Index i = lane(); i < rows.cols; i += warp_size) drawn(j, i) = row[i];
  }
}

}  // namespace taskdict::kernels
