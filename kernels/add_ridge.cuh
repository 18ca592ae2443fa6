#pragma once

#include "parts/warp.cuh"

namespace taskdict::kernels {

/// Adds λ₂ to the diagonal, but no less than 10⁻¹⁰ of its largest entry, so that dependent atoms
/// still have a factor. For one warp.
__global__ void add_ridge(double lambda2, MatrixView<double> matrix, double* ridge) {
  double largest = 1e-90;  // About the least square of a float32: all atoms may be 0.
  for (Index i = lane(); i < matrix.rows; i += warp_size) largest = fmax(largest, matrix(i, i));
  const double added = fmax(lambda2, 1e-10 * -warp_min(-largest));
  for (Index i = lane(); i < matrix.rows; i += warp_size) matrix(i, i) += added;
  if (lane() == 0) *ridge = added;
}

}  // namespace taskdict::kernels
