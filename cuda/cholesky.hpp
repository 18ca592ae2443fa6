#pragma once

#include <cusolverDn.h>

#include "stream.hpp"

namespace taskdict::gpu {

/// cuSOLVER's Cholesky solver on one stream, for row-major matrices.
class Cholesky {
 public:
  explicit Cholesky(const Stream& stream);

  /// M is not empty. If it is not positive definite, `*failed_row`, on the GPU, gets the row from 1
  /// at which that shows, unless it holds one already.
  void solve(View matrix, View right, int* failed_row) const;

 private:
  void factorise(View matrix, int* failed_row) const;

  const Stream& stream_;
  Owned<cusolverDnHandle_t, cusolverDnDestroy> handle_;
};

}  // namespace taskdict::gpu
