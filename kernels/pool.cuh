#pragma once

#include "parts/pooling.cuh"

namespace taskdict::kernels {

/// Cuts every segment into as many parts, and gives each row of `parts` the sums of one. A warp
/// takes 32 neighbouring atoms of a part.
__global__ void pool(ConstView codes, Segments segments, Activation activation,
                     MatrixSpan<double> parts) {
  const Index tiles = tiles_for(codes.cols);
  const Index cuts = parts.rows / segments.count;
  for (Index tile = warp_in_grid(); tile < parts.rows * tiles; tile += warps_in_grid()) {
    const Index part = tile / tiles;
    const Index atom = tile % tiles * warp_size + lane();
    if (atom >= codes.cols) continue;
    const Index* offsets = segments.offsets + part / cuts;
    const auto [first, end] = share_of(offsets[0], offsets[1], part % cuts, cuts);
    double sum = 0;
    for (Index row = first; row < end; ++row) {
      sum += double{segments.weights[row]} * activate(activation, codes(row, atom));
    }
    parts(part, atom) = sum;
  }
}

}  // namespace taskdict::kernels
