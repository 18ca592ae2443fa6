#pragma once

#include "parts/warp.cuh"

namespace taskdict::kernels {

/// From the differences, because ‖x‖² − 2x·d + ‖d‖² cancels for the centres that matter.
__device__ inline double squared_distance(const float* signal, ConstView columns, int centre) {
  double sum = 0;
  for (Index i = 0; i < columns.rows; ++i) {
    const double difference = double{signal[i]} - columns(i, centre);
    sum += difference * difference;
  }
  return sum;
}

/// `columns` holds one centre a column.
__global__ void quantise(ConstView signals, ConstView columns, double sigma, View codes) {
  const int centres = static_cast<int>(columns.cols);
  for (Index row = warp_in_grid(); row < signals.rows; row += warps_in_grid()) {
    const float* signal = signals.row(row);
    float* code = codes.row(row);
    Least nearest;
    for (int j = lane(); j < centres; j += warp_size) {
      nearest.offer(squared_distance(signal, columns, j), j);
    }
    nearest = nearest.across_warp();
    if (sigma == 0) {
      for (int j = lane(); j < centres; j += warp_size) code[j] = j == nearest.index ? 1 : 0;
      continue;
    }
    // Weights relative to the nearest centre's, so that they cannot all underflow.
    double total = 0;
    for (int j = lane(); j < centres; j += warp_size) {
      const double excess = fmax(squared_distance(signal, columns, j) - nearest.value, 0.0);
      code[j] = expf(static_cast<float>(-excess / (2 * sigma * sigma)));
      total += code[j];
    }
    total = warp_sum(total);
    for (int j = lane(); j < centres; j += warp_size) code[j] = static_cast<float>(code[j] / total);
  }
}

}  // namespace taskdict::kernels
