// cuSOLVER reads a row-major matrix as its transpose. That is M itself, but the right-hand sides
// must be transposed, there and back.
#include "cholesky.hpp"

#include <climits>

#include "operations.hpp"

namespace taskdict::gpu {
namespace {

constexpr cublasFillMode_t triangle = CUBLAS_FILL_MODE_LOWER;

// cuSOLVER has no call that names a status.
void check(cusolverStatus_t status, const char* call) {
  if (status == CUSOLVER_STATUS_SUCCESS) return;
  const std::string reason = status == CUSOLVER_STATUS_ALLOC_FAILED
                                 ? "out of memory"
                                 : "cusolverStatus_t " + std::to_string(status);
  throw std::runtime_error(std::string(call) + " failed: " + reason);
}

}  // namespace

Cholesky::Cholesky(const Stream& stream) : stream_(stream) {
  cusolverDnHandle_t handle = nullptr;
  check(cusolverDnCreate(&handle), "cusolverDnCreate");
  handle_.reset(handle);
  check(cusolverDnSetStream(handle, stream.get()), "cusolverDnSetStream");
}

void Cholesky::solve(View matrix, View right, int* failed_row) const {
  if (matrix.size() > INT_MAX || right.size() > INT_MAX) {
    throw std::runtime_error("solve_positive_definite: cuSOLVER takes fewer than 2^31 entries");
  }
  factorise(matrix, failed_row);
  if (right.size() == 0) return;
  const int order = static_cast<int>(matrix.rows);
  const DeviceBuffer<float> values(stream_, right.size());
  const View columns{values.data(), right.cols, right.rows};
  const DeviceBuffer<int> info(stream_,
                               1);  // Only names a bad argument, which the status reports too.
  transpose(stream_, right, columns);
  check(cusolverDnSpotrs(handle_.get(), triangle, order, static_cast<int>(right.cols), matrix.data,
                         order, columns.data, order, info.data()),
        "cusolverDnSpotrs");
  transpose(stream_, columns, right);
}

void Cholesky::factorise(View matrix, int* failed_row) const {
  const int order = static_cast<int>(matrix.rows);
  int floats = 0;
  check(cusolverDnSpotrf_bufferSize(handle_.get(), triangle, order, matrix.data, order, &floats),
        "cusolverDnSpotrf_bufferSize");
  const DeviceBuffer<float> workspace(stream_, floats);
  const DeviceBuffer<int> info(stream_, 1);
  stream_.clear(info.data(), sizeof(int));
  check(cusolverDnSpotrf(handle_.get(), triangle, order, matrix.data, order, workspace.data(),
                         floats, info.data()),
        "cusolverDnSpotrf");
  check_factor(stream_, matrix, info.data(), failed_row);
}

}  // namespace taskdict::gpu
