#pragma once

#include "parts/warp.cuh"

namespace taskdict::kernels {

/// H = DDᵀ + λ₂I and Dᵀ. Products of float32 are exact in float64, so H is symmetric to the bit.
/// A diagonal entry gains no less than 10⁻¹⁰ of itself, so that dependent atoms still have a
/// factor, and `ridges` gets what it gained.
__global__ void hessian(ConstView dictionary, double lambda2, MatrixSpan<double> matrix,
                        double* ridges, View columns) {
  constexpr double zero_atom = 1e-90;  // Just under the least square of a float32.
  for (Index entry = thread_in_grid(); entry < matrix.size(); entry += threads_in_grid()) {
    const Index a = entry / matrix.cols;
    const Index b = entry % matrix.cols;
    double sum = 0;
    for (Index i = 0; i < dictionary.cols; ++i) sum += double{dictionary(a, i)} * dictionary(b, i);
    if (a == b) {
      ridges[a] = fmax(lambda2, 1e-10 * fmax(sum, zero_atom));
      sum += ridges[a];
    }
    matrix.data[entry] = sum;
    for (Index i = a; i < columns.rows; i += matrix.rows) columns(i, b) = dictionary(b, i);
  }
}

}  // namespace taskdict::kernels
