#pragma once

#include "parts/warp.cuh"

namespace taskdict::kernels {

constexpr int sum_parts_warps = 16;

/// Each row of `sums` gets the total of as many consecutive rows of `parts`. A block takes 32
/// neighbouring entries. Its warps share out the parts, and their sums are added in a fixed order.
/// Needs a double of shared memory a thread.
__global__ void __launch_bounds__(sum_parts_warps* warp_size)
    sum_parts(MatrixView<double> parts, View sums) {
  const MatrixSpan<double> partial{shared_memory(), sum_parts_warps, warp_size};
  const Index tiles = tiles_for(sums.cols);
  const Index count = parts.rows / sums.rows;
  for (Index tile = blockIdx.x; tile < sums.rows * tiles; tile += gridDim.x) {
    const Index row = tile / tiles;
    const Index column = tile % tiles * warp_size + lane();
    const Index end = column < sums.cols ? count : 0;
    double sum = 0;
    for (Index i = warp_in_block(); i < end; i += sum_parts_warps) {
      sum += parts(row * count + i, column);
    }
    partial(warp_in_block(), lane()) = sum;
    __syncthreads();  // The partial sums are whole.
    if (warp_in_block() == 0 && column < sums.cols) {
      for (int warp = 1; warp < sum_parts_warps; ++warp) sum += partial(warp, lane());
      sums(row, column) = static_cast<float>(sum);
    }
    __syncthreads();  // They have been read.
  }
}

}  // namespace taskdict::kernels
