#include <cusolverDn.h>

#include <algorithm>

#include "machine.hpp"
#include "memory.hpp"

struct cusolverDnContext {
  cudaStream_t stream = nullptr;
};

using namespace taskdict::emulator;

namespace {

/// L, in the named triangle of a column-major matrix: the upper one holds Lᵀ.
template <class T>
struct Triangle {
  cublasFillMode_t uplo;
  int order;
  T* data;
  std::int64_t leading;

  bool is_valid() const {
    return (uplo == CUBLAS_FILL_MODE_LOWER || uplo == CUBLAS_FILL_MODE_UPPER) && order >= 0 &&
           leading >= std::max(1, order);
  }
  std::size_t bytes() const { return ((order - 1) * leading + order) * sizeof(T); }
  int workspace_floats() const { return order + 1; }

  T& operator()(int i, int j) const {
    return uplo == CUBLAS_FILL_MODE_LOWER ? data[i + j * leading] : data[j + i * leading];
  }
};

/// Returns the row from 1 of the first pivot that is not positive, or 0. It goes on after that, so
/// the factor holds NaN.
int factorise(const Triangle<float>& lower) {
  int info = 0;
  for (int j = 0; j < lower.order; ++j) {
    for (int i = j; i < lower.order; ++i) {
      float rest = lower(i, j);
      for (int k = 0; k < j; ++k) rest -= lower(i, k) * lower(j, k);
      if (i == j && !(rest > 0) && info == 0) info = j + 1;
      lower(i, j) = i == j ? std::sqrt(rest) : rest / lower(j, j);
    }
  }
  return info;
}

/// x ← (LLᵀ)⁻¹x
void substitute(const Triangle<const float>& lower, float* x) {
  for (int i = 0; i < lower.order; ++i) {
    for (int k = 0; k < i; ++k) x[i] -= lower(i, k) * x[k];
    x[i] /= lower(i, i);
  }
  for (int i = lower.order - 1; i >= 0; --i) {
    for (int k = i + 1; k < lower.order; ++k) x[i] -= lower(k, i) * x[k];
    x[i] /= lower(i, i);
  }
}

cusolverStatus_t submit(cusolverDnHandle_t handle, const std::function<void()>& work) {
  return enqueue(handle->stream, work) == cudaSuccess ? CUSOLVER_STATUS_SUCCESS
                                                      : CUSOLVER_STATUS_INTERNAL_ERROR;
}

}  // namespace

cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t* handle) {
  if (fails_now(__func__)) return CUSOLVER_STATUS_ALLOC_FAILED;
  *handle = new cusolverDnContext;
  count_handles(1);
  return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cusolverDnDestroy(cusolverDnHandle_t handle) {
  if (handle == nullptr) return CUSOLVER_STATUS_NOT_INITIALIZED;
  delete handle;
  count_handles(-1);
  return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cusolverDnSetStream(cusolverDnHandle_t handle, cudaStream_t stream) {
  if (fails_now(__func__) || handle == nullptr) return CUSOLVER_STATUS_NOT_INITIALIZED;
  handle->stream = stream;
  return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cusolverDnSpotrf_bufferSize(cusolverDnHandle_t handle, cublasFillMode_t uplo,
                                             int n, float* a, int lda, int* lwork) {
  if (fails_now(__func__) || handle == nullptr) return CUSOLVER_STATUS_NOT_INITIALIZED;
  const Triangle<float> lower{uplo, n, a, lda};
  if (!lower.is_valid() || lwork == nullptr) return CUSOLVER_STATUS_INVALID_VALUE;
  *lwork = lower.workspace_floats();
  return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cusolverDnSpotrf(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, float* a,
                                  int lda, float* workspace, int lwork, int* info) {
  if (fails_now(__func__)) return CUSOLVER_STATUS_INTERNAL_ERROR;
  if (handle == nullptr) return CUSOLVER_STATUS_NOT_INITIALIZED;
  const Triangle<float> lower{uplo, n, a, lda};
  if (!lower.is_valid() || lwork < lower.workspace_floats()) return CUSOLVER_STATUS_INVALID_VALUE;
  return submit(handle, [=] {
    const char* user = "cusolverDnSpotrf";
    if (n > 0) require_allocation(a, lower.bytes(), user);
    require_allocation(workspace, lwork * sizeof(float), user);
    claim_output(info, sizeof(int), user);
    const int row = factorise(lower);
    if (machine().potrf_sets_info) *info = row;
  });
}

cusolverStatus_t cusolverDnSpotrs(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, int nrhs,
                                  const float* a, int lda, float* b, int ldb, int* info) {
  if (fails_now(__func__)) return CUSOLVER_STATUS_INTERNAL_ERROR;
  if (handle == nullptr) return CUSOLVER_STATUS_NOT_INITIALIZED;
  const Triangle<const float> lower{uplo, n, a, lda};
  if (!lower.is_valid() || nrhs < 0 || ldb < std::max(1, n)) return CUSOLVER_STATUS_INVALID_VALUE;
  return submit(handle, [=] {
    const char* user = "cusolverDnSpotrs";
    claim_output(info, sizeof(int), user);
    *info = 0;
    if (n == 0) return;
    require_allocation(a, lower.bytes(), user);
    for (std::int64_t j = 0; j < nrhs; ++j) {
      require_allocation(b + j * ldb, n * sizeof(float), user);
      substitute(lower, b + j * ldb);
    }
  });
}
