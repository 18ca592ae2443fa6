#pragma once

#include "contract/assignment.hpp"
#include "parts/warp.cuh"

namespace taskdict::kernels {

/// A word is two votes of a warp.
__global__ void pack(ConstView values, BitView bits) {
  for (Index row = warp_in_grid(); row < bits.rows; row += warps_in_grid()) {
    for (Index w = 0; w < bits.cols; ++w) {
      Word word = 0;
      for (int shift = 0; shift < 64; shift += warp_size) {
        const Index k = 64 * w + shift + lane();
        word |= Word{__ballot_sync(all_lanes, k < values.cols && values(row, k) > 0)} << shift;
      }
      if (lane() == 0) bits(row, w) = word;
    }
  }
}

__global__ void unpack(ConstBitView bits, View values) {
  for (Index row = warp_in_grid(); row < bits.rows; row += warps_in_grid()) {
    for (Index k = lane(); k < values.cols; k += warp_size) {
      values(row, k) = (bits(row, k / 64) >> k % 64 & 1) != 0 ? 1 : 0;
    }
  }
}

}  // namespace taskdict::kernels
