#pragma once

#include "contract/options.hpp"
#include "parts/warp.cuh"

namespace taskdict::kernels {

/// Turns gradients into directions: Adam's, or with no moments the gradients themselves.
struct Direction {
  AdamState adam;
  double mean_bias = 1;    ///< 1 − β₁ᵗ
  double square_bias = 1;  ///< 1 − β₂ᵗ

  __device__ double operator()(Index atom, Index j, double gradient) const {
    if (adam.mean.data == nullptr) return gradient;
    double mean = (1.0 - AdamState::beta1) * gradient;
    double square = (1.0 - AdamState::beta2) * gradient * gradient;
    if (adam.step > 1) {
      mean += double{AdamState::beta1} * adam.mean(atom, j);
      square += double{AdamState::beta2} * adam.square(atom, j);
    }
    adam.mean(atom, j) = static_cast<float>(mean);
    adam.square(atom, j) = static_cast<float>(square);
    return mean / mean_bias / (sqrt(square / square_bias) + AdamState::epsilon);
  }
};

/// A step along the tangent of each atom's unit sphere, and back onto it. A zero atom stays zero.
__global__ void descend(ConstView gradient, double rate, Direction direction, View dictionary) {
  for (Index row = warp_in_grid(); row < dictionary.rows; row += warps_in_grid()) {
    float* atom = dictionary.row(row);
    const double radial = warp_dot(gradient.row(row), atom, dictionary.cols);
    double squares = 0;
    for (Index j = lane(); j < dictionary.cols; j += warp_size) {
      const double tangent = gradient(row, j) - radial * atom[j];
      atom[j] = static_cast<float>(atom[j] - rate * direction(row, j, tangent));
      squares += double{atom[j]} * atom[j];
    }
    const double norm = sqrt(warp_sum(squares));
    if (norm == 0) continue;
    for (Index j = lane(); j < dictionary.cols; j += warp_size) {
      atom[j] = static_cast<float>(atom[j] / norm);
    }
  }
}

}  // namespace taskdict::kernels
