#pragma once

#include "parts/warp.cuh"

namespace taskdict::kernels {

/// The non-zero entries of some rows. Rows lie in the order in which warps happened to come.
struct PackedRows {
  int* total;    ///< Of the entries, which starts at 0.
  int* extents;  ///< For each row, its first entry and their number.
  int* columns;
  float* values;
};

__global__ void compress(ConstView dense, PackedRows packed) {
  const int length = static_cast<int>(dense.cols);
  for (Index row = warp_in_grid(); row < dense.rows; row += warps_in_grid()) {
    int own = 0;
    for_own_entries(dense.row(row), length, [&](int, float value) { own += value != 0 ? 1 : 0; });
    const int count = static_cast<int>(warp_sum(own));
    int next = 0;
    if (lane() == 0) {
      next = packed.extents[2 * row] = atomicAdd(packed.total, count);
      packed.extents[2 * row + 1] = count;
    }
    next = __shfl_sync(all_lanes, next, 0);
    for (int first = 0; first < length; first += warp_size) {
      const float value = first + lane() < length ? dense(row, first + lane()) : 0;
      const unsigned keepers = __ballot_sync(all_lanes, value != 0);
      if (value != 0) {
        packed.columns[next + count_below(keepers)] = first + lane();
        packed.values[next + count_below(keepers)] = value;
      }
      next += __popc(keepers);
    }
  }
}

}  // namespace taskdict::kernels
