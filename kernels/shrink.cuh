#pragma once

#include "parts/layer.cuh"

namespace taskdict::kernels {

/// Adds `drive` to the layer's inputs, unless it is null, and shrinks them to `codes`.
__global__ void shrink(Layer layer, const float* drive, View codes) {
  for (Index i = thread_in_grid(); i < codes.size(); i += threads_in_grid()) {
    const Index atom = i % codes.cols;
    if (drive != nullptr) layer.inputs.data[i] += drive[i];
    const float input = layer.inputs.data[i];
    const float threshold = layer.thresholds[atom];
    codes.data[i] = (layer.is_above(input, atom) ? input - threshold : 0) +
                    (layer.is_below(input, atom) ? input + threshold : 0);
  }
}

}  // namespace taskdict::kernels
