#pragma once

#include "parts/layer.cuh"
#include "parts/pooling.cuh"

namespace taskdict::kernels {

/// From the `slopes` in a layer's codes, replaces its inputs by the slopes in them, and adds those
/// to `drive_slopes`. Each row of `parts` gains the slopes in θ from an equal share of the rows. A
/// warp takes 32 neighbouring atoms of a part.
__global__ void shrink_adjoint(Layer layer, ConstView slopes, View drive_slopes,
                               MatrixSpan<double> parts) {
  const Index tiles = tiles_for(slopes.cols);
  for (Index tile = warp_in_grid(); tile < parts.rows * tiles; tile += warps_in_grid()) {
    const Index part = tile / tiles;
    const Index atom = tile % tiles * warp_size + lane();
    if (atom >= slopes.cols) continue;
    const auto [first, end] = share_of(0, slopes.rows, part, parts.rows);
    double sum = 0;
    for (Index row = first; row < end; ++row) {
      const float input = layer.inputs(row, atom);
      const float above = layer.is_above(input, atom) ? slopes(row, atom) : 0;
      const float below = layer.is_below(input, atom) ? slopes(row, atom) : 0;
      layer.inputs(row, atom) = above + below;
      drive_slopes(row, atom) += above + below;
      sum += below - above;
    }
    parts(part, atom) += sum;
  }
}

}  // namespace taskdict::kernels
