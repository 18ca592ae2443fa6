#pragma once

#include "parts/batch.cuh"

namespace taskdict::kernels {

constexpr int step_size_warps = 16;

/// ISTA's step η, a little under 1 / (the largest eigenvalue of H), by power iteration. The
/// estimate is from below, but FISTA is stable up to 4/3 of the true step and ISTA up to twice it:
/// after 32 rounds, only a start within 10⁻⁴ of orthogonal to the eigenvector could pass that.
///
/// For one block, with a double of shared memory a warp. `vectors` is 2 × v.
__global__ void __launch_bounds__(step_size_warps* warp_size)
    step_size(LaunchRows rows, MatrixView<double> hessian, MatrixSpan<double> vectors,
              double* step) {
  if (rows.count() == 0) return;
  double* x = vectors.row(0);
  double* image = vectors.row(1);
  double* warp_squares = shared_memory();
  for (Index i = threadIdx.x; i < hessian.rows; i += blockDim.x) {
    // A hash, because symmetries of the atoms can hide the eigenvector from a regular pattern.
    unsigned bits = static_cast<unsigned>(i + 1) * 0x9E3779B9U;
    bits = (bits ^ (bits >> 15)) * 0x85EBCA6BU;
    x[i] = (bits ^ (bits >> 13)) * 0x1p-32 - 0.25;
  }
  double norm = 0;
  for (int round = 0; round < 32; ++round) {
    __syncthreads();  // x is whole.
    double squares = 0;
    for (Index i = threadIdx.x; i < hessian.rows; i += blockDim.x) {
      double sum = 0;
      for (Index j = 0; j < hessian.rows; ++j) sum += hessian(j, i) * x[j];
      image[i] = sum;
      squares += sum * sum;
    }
    squares = warp_sum(squares);
    if (lane() == 0) warp_squares[warp_in_block()] = squares;
    __syncthreads();  // x has been read.
    squares = 0;
    for (int warp = 0; warp < step_size_warps; ++warp) squares += warp_squares[warp];
    norm = sqrt(squares);
    for (Index i = threadIdx.x; i < hessian.rows; i += blockDim.x) x[i] = image[i] / norm;
  }
  if (threadIdx.x == 0) *step = 1 / (1.01 * norm);
}

}  // namespace taskdict::kernels
