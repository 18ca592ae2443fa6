// What cuBLAS cannot do of H = DDᵀ + λ₂I and c = Dx. Products of float32 are exact in float64.
#pragma once

#include "parts/warp.cuh"

namespace taskdict::kernels {

__global__ void widen(ConstView narrow, double* wide) {
  for (Index i = thread_in_grid(); i < narrow.size(); i += threads_in_grid()) {
    wide[i] = narrow.data[i];
  }
}

/// A diagonal entry gains no less than 10⁻¹⁰ of itself, so that dependent atoms still have a
/// factor, and `ridges` gets what it gained. `matrix` may be empty.
__global__ void hessian_diagonal(ConstView dictionary, double lambda2, MatrixSpan<double> matrix,
                                 double* ridges, double* inverse_norms) {
  constexpr double zero_atom = 1e-90;  // Just under the least square of a float32.
  for (Index atom = warp_in_grid(); atom < dictionary.rows; atom += warps_in_grid()) {
    const double square = warp_dot(dictionary.row(atom), dictionary.row(atom), dictionary.cols);
    if (lane() != 0) continue;
    const double ridge = fmax(lambda2, 1e-10 * fmax(square, zero_atom));
    ridges[atom] = ridge;
    inverse_norms[atom] = rsqrt(square + ridge);
    if (matrix.rows > 0) matrix(atom, atom) = square + ridge;
  }
}

}  // namespace taskdict::kernels
