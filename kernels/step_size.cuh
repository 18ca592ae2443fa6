// ISTA's step η, a little under 1 / (the largest eigenvalue of H), by power iteration. The estimate
// is from below, but FISTA is stable up to 4/3 of the true step and ISTA up to twice it: after 32
// rounds, only a start within 10⁻⁴ of orthogonal to the eigenvector could pass that.
#pragma once

#include "parts/warp.cuh"

namespace taskdict::kernels {

constexpr int power_iterations = 32;

/// Sets `x` to `image` at unit norm, and `step` from that norm. A null image gives the start. For
/// one warp, since cuBLAS takes the products.
__global__ void power_iterate(const double* image, Index size, double* x, double* step) {
  double squares = 0;
  for (Index i = lane(); i < size; i += warp_size) {
    // A hash, because symmetries of the atoms can hide the eigenvector from a regular pattern.
    unsigned bits = static_cast<unsigned>(i + 1) * 0x9E3779B9U;
    bits = (bits ^ (bits >> 15)) * 0x85EBCA6BU;
    x[i] = image != nullptr ? image[i] : (bits ^ (bits >> 13)) * 0x1p-32 - 0.25;
    squares += x[i] * x[i];
  }
  const double norm = sqrt(warp_sum(squares));
  for (Index i = lane(); i < size; i += warp_size) x[i] /= norm;
  if (lane() == 0) *step = 1 / (1.01 * norm);
}

}  // namespace taskdict::kernels
