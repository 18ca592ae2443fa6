#include "blas.hpp"

namespace taskdict::gpu {
namespace {

void check(cublasStatus_t status, const char* call) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  throw std::runtime_error(std::string(call) + " failed: " + cublasGetStatusString(status));
}

cublasOperation_t operation(Transpose transpose) {
  return transpose == Transpose::yes ? CUBLAS_OP_T : CUBLAS_OP_N;
}

}  // namespace

Blas::Blas(const Stream& stream) {
  cublasHandle_t handle = nullptr;
  check(cublasCreate(&handle), "cublasCreate");
  handle_.reset(handle);
  check(cublasSetStream(handle, stream.get()), "cublasSetStream");
  // True float32 throughout: TF32 keeps 10 bits, and the gradient is a difference of products.
  check(cublasSetMathMode(handle, CUBLAS_PEDANTIC_MATH), "cublasSetMathMode");
}

void Blas::multiply(ConstView a, ConstView b, const Product& product, Index depth, View c) const {
  // cuBLAS reads a row-major matrix as its transpose, so it is asked for Cᵀ = op(B)ᵀ op(A)ᵀ.
  check(cublasSgemm_64(handle_.get(), operation(product.b), operation(product.a), c.cols, c.rows,
                       depth, &product.scale, b.data, b.cols, a.data, a.cols, &product.keep, c.data,
                       c.cols),
        "cublasSgemm_64");
}

void Blas::multiply_by_transpose(MatrixView<double> a, MatrixView<double> b,
                                 MatrixSpan<double> c) const {
  const double one = 1;
  const double zero = 0;
  check(cublasDgemm_64(handle_.get(), CUBLAS_OP_T, CUBLAS_OP_N, c.cols, c.rows, a.cols, &one,
                       b.data, b.cols, a.data, a.cols, &zero, c.data, c.cols),
        "cublasDgemm_64");
}

}  // namespace taskdict::gpu
