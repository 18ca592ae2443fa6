#pragma once

#include <cublas_v2.h>

#include "contract/options.hpp"
#include "stream.hpp"

namespace taskdict::gpu {

/// cuBLAS on one stream, for row-major matrices.
class Blas {
 public:
  explicit Blas(const Stream& stream);

  /// C is not empty, and the sums have `depth` > 0 terms.
  void multiply(ConstView a, ConstView b, const Product& product, Index depth, View c) const;
  /// C = ABᵀ in float64, with none of them empty.
  void multiply_by_transpose(MatrixView<double> a, MatrixView<double> b,
                             MatrixSpan<double> c) const;

 private:
  Owned<cublasHandle_t, cublasDestroy> handle_;
};

}  // namespace taskdict::gpu
