#pragma once

#include "parts/warp.cuh"

namespace taskdict::kernels {

/// Adds λ₂ to each diagonal entry, but no less than 10⁻¹⁰ of that entry, so that dependent atoms
/// still have a factor. `ridges` gets what was added.
__global__ void add_ridge(double lambda2, MatrixView<double> matrix, double* ridges) {
  constexpr double zero_atom = 1e-90;  // Just under the least square of a float32.
  for (Index i = thread_in_grid(); i < matrix.rows; i += threads_in_grid()) {
    ridges[i] = fmax(lambda2, 1e-10 * fmax(matrix(i, i), zero_atom));
    matrix(i, i) += ridges[i];
  }
}

}  // namespace taskdict::kernels
