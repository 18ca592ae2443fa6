#include <cblas.h>
#include <cublas_v2.h>

#include <algorithm>

#include "machine.hpp"
#include "memory.hpp"

struct cublasContext {
  cudaStream_t stream = nullptr;
};

using namespace taskdict::emulator;

namespace {

/// op(A), of `rows` × `cols`, for a column-major A.
template <class T>
struct Operand {
  T* data;
  std::int64_t rows;
  std::int64_t cols;
  std::int64_t leading;
  cublasOperation_t operation = CUBLAS_OP_N;

  bool is_valid() const {
    const std::int64_t stored_rows = operation == CUBLAS_OP_N ? rows : cols;
    return rows >= 0 && cols >= 0 && leading >= std::max<std::int64_t>(1, stored_rows);
  }

  T& operator()(std::int64_t i, std::int64_t j) const {
    return operation == CUBLAS_OP_N ? data[i + j * leading] : data[j + i * leading];
  }

  const Region& require_on_device() const {
    const std::size_t span = &(*this)(rows - 1, cols - 1) - data + 1;
    return require_allocation(data, span * sizeof(T), "a product of cuBLAS");
  }
};

void compute(float alpha, const Operand<const float>& a, const Operand<const float>& b, float beta,
             const Operand<float>& c) {
  for (std::int64_t j = 0; j < c.cols; ++j) {
    for (std::int64_t i = 0; i < c.rows; ++i) {
      float sum = 0;
      for (std::int64_t k = 0; k < a.cols; ++k) sum += a(i, k) * b(k, j);
      c(i, j) = alpha * sum + (beta == 0 ? 0 : beta * c(i, j));
    }
  }
}

// Plain loops would take too long for the Gram matrix of thousands of atoms.
void compute(double alpha, const Operand<const double>& a, const Operand<const double>& b,
             double beta, const Operand<double>& c) {
  const auto flip = [](const auto& operand) {
    return operand.operation == CUBLAS_OP_N ? CblasNoTrans : CblasTrans;
  };
  cblas_dgemm(CblasColMajor, flip(a), flip(b), c.rows, c.cols, a.cols, alpha, a.data, a.leading,
              b.data, b.leading, beta, c.data, c.leading);
}

template <class T>
cublasStatus_t queue_product(const char* call, cublasHandle_t handle, const T* alpha,
                             const Operand<const T>& a, const Operand<const T>& b, const T* beta,
                             const Operand<T>& c) {
  if (fails_now(call)) return CUBLAS_STATUS_INTERNAL_ERROR;
  if (handle == nullptr) return CUBLAS_STATUS_NOT_INITIALIZED;
  if (!a.is_valid() || !b.is_valid() || !c.is_valid() || alpha == nullptr || beta == nullptr) {
    return CUBLAS_STATUS_INVALID_VALUE;
  }
  // In the default pointer mode, the two scalars are read on the host before the call returns.
  const auto work = [=, scale = *alpha, keep = *beta] {
    if (c.rows == 0 || c.cols == 0) return;
    if (a.cols > 0) {
      a.require_on_device();
      b.require_on_device();
    }
    const Region& output = c.require_on_device();
    compute(scale, a, b, keep, c);
    for (std::int64_t j = 0; j < c.cols; ++j) output.mark_written(&c(0, j), c.rows * sizeof(T));
  };
  return enqueue(handle->stream, work) == cudaSuccess ? CUBLAS_STATUS_SUCCESS
                                                      : CUBLAS_STATUS_INTERNAL_ERROR;
}

}  // namespace

const char* cublasGetStatusString(cublasStatus_t status) {
  switch (status) {
    case CUBLAS_STATUS_SUCCESS:
      return "success";
    case CUBLAS_STATUS_NOT_INITIALIZED:
      return "the library was not initialized";
    case CUBLAS_STATUS_INVALID_VALUE:
      return "an unsupported value or parameter was passed";
    default:
      return "an internal operation failed";
  }
}

cublasStatus_t cublasCreate(cublasHandle_t* handle) {
  if (fails_now(__func__)) return CUBLAS_STATUS_NOT_INITIALIZED;
  *handle = new cublasContext;
  count_handles(1);
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
  if (handle == nullptr) return CUBLAS_STATUS_NOT_INITIALIZED;
  delete handle;
  count_handles(-1);
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
  if (fails_now(__func__) || handle == nullptr) return CUBLAS_STATUS_NOT_INITIALIZED;
  handle->stream = stream;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t /*mode*/) {
  if (fails_now(__func__) || handle == nullptr) return CUBLAS_STATUS_NOT_INITIALIZED;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSgemm_64(cublasHandle_t handle, cublasOperation_t transa,
                              cublasOperation_t transb, std::int64_t m, std::int64_t n,
                              std::int64_t k, const float* alpha, const float* a, std::int64_t lda,
                              const float* b, std::int64_t ldb, const float* beta, float* c,
                              std::int64_t ldc) {
  return queue_product<float>(__func__, handle, alpha, {a, m, k, lda, transa},
                              {b, k, n, ldb, transb}, beta, {c, m, n, ldc});
}

cublasStatus_t cublasDgemm_64(cublasHandle_t handle, cublasOperation_t transa,
                              cublasOperation_t transb, std::int64_t m, std::int64_t n,
                              std::int64_t k, const double* alpha, const double* a,
                              std::int64_t lda, const double* b, std::int64_t ldb,
                              const double* beta, double* c, std::int64_t ldc) {
  return queue_product<double>(__func__, handle, alpha, {a, m, k, lda, transa},
                               {b, k, n, ldb, transb}, beta, {c, m, n, ldc});
}
