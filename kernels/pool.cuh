#pragma once

#include "parts/activation.cuh"
#include "parts/warp.cuh"

namespace taskdict::kernels {

constexpr int pool_warps = 16;

/// A tile is 32 neighbouring atoms of one segment.
constexpr Index pool_tiles_a_segment(Index atoms) {
  return (atoms + warp_size - 1) / warp_size;
}

/// A block takes a tile. Its warps share out the rows, and their sums are added in a fixed order.
/// Needs a double of shared memory a thread.
__global__ void __launch_bounds__(pool_warps* warp_size)
    pool(ConstView codes, Segments segments, Activation activation, View sums) {
  const MatrixView<double> partial{shared_memory(), pool_warps, warp_size};
  const Index tiles = pool_tiles_a_segment(codes.cols);
  for (Index tile = blockIdx.x; tile < segments.count * tiles; tile += gridDim.x) {
    const Index segment = tile / tiles;
    const Index atom = tile % tiles * warp_size + lane();
    const Index end = atom < codes.cols ? segments.offsets[segment + 1] : 0;
    double sum = 0;
    for (Index row = segments.offsets[segment] + warp_in_block(); row < end; row += pool_warps) {
      sum += double{segments.weights[row]} * activate(activation, codes(row, atom));
    }
    partial(warp_in_block(), lane()) = sum;
    __syncthreads();  // The partial sums are whole.
    if (warp_in_block() == 0 && atom < codes.cols) {
      for (int warp = 1; warp < pool_warps; ++warp) sum += partial(warp, lane());
      sums(segment, atom) = static_cast<float>(sum);
    }
    __syncthreads();  // They have been read.
  }
}

}  // namespace taskdict::kernels
