#pragma once

#include "parts/warp.cuh"

namespace taskdict::kernels {

/// DDᵀ from Dᵀ. Products of float32 are exact in float64, so the result is symmetric to the bit.
__global__ void gram(ConstView columns, MatrixView<double> products) {
  for (Index entry = thread_in_grid(); entry < products.size(); entry += threads_in_grid()) {
    const Index a = entry / products.cols;
    const Index b = entry % products.cols;
    double sum = 0;
    for (Index i = 0; i < columns.rows; ++i) sum += double{columns(i, a)} * columns(i, b);
    products.data[entry] = sum;
  }
}

}  // namespace taskdict::kernels
