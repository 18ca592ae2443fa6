#pragma once

#include "parts/warp.cuh"

namespace taskdict::kernels {

/// Sets `*failed_row`, unless an earlier failure has, to the row from 1 at which a Cholesky
/// factorisation failed. cuSOLVER can leave `*info` at 0 with NaN in the factor, so the diagonal is
/// read too. For one warp.
__global__ void check_factor(ConstView factor, const int* info, int* failed_row) {
  int row = *info > 0 ? *info : INT_MAX;
  for (int i = lane(); i < factor.rows; i += warp_size) {
    if (!(factor(i, i) > 0)) row = min(row, i + 1);
  }
  row = warp_min(row);
  if (lane() == 0 && row != INT_MAX && *failed_row == 0) *failed_row = row;
}

}  // namespace taskdict::kernels
