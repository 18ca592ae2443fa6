#pragma once

#include "contract/point_pairs.hpp"
#include "parts/warp.cuh"

namespace taskdict::kernels {

__device__ inline int angle_bin(float cosine) {
  return static_cast<int>(fminf(fabsf(cosine) * PointPairs::bins, PointPairs::bins - 1));
}

/// A warp takes a key, and its lanes 32 other points at a time. Each of the first 15 lanes keeps
/// the counts of one bin of one angle, for every ring, in registers: ballots take the place of
/// atomics.
__global__ void count_pairs(ConstView points, View statistics) {
  constexpr int angle_bins = PointPairs::angles * PointPairs::bins;
  constexpr int sum_count = PointPairs::balls * PointPairs::moments;
  for (Index key = warp_in_grid(); key < statistics.rows; key += warps_in_grid()) {
    const float* p = points.row(key);
    int counts[PointPairs::rings] = {};
    float sums[sum_count] = {};
    for (Index first = 0; first < points.rows; first += warp_size) {
      // Past the end a lane takes the key itself, which is not counted.
      const float* q = first + lane() < points.rows ? points.row(first + lane()) : p;
      const float x = q[0] - p[0];
      const float y = q[1] - p[1];
      const float z = q[2] - p[2];
      const float d = sqrtf(x * x + y * y + z * z);
      const float inverse = d > 0 ? 1 / d : 0;
      const int ring =
          d > 0 ? static_cast<int>(fminf(fminf(8 * d, 2 + 4 * d), fminf(6 + 2 * d, 11))) : -1;
      const int bins[PointPairs::angles] = {angle_bin((p[3] * x + p[4] * y + p[5] * z) * inverse),
                                            angle_bin((q[3] * x + q[4] * y + q[5] * z) * inverse),
                                            angle_bin(p[3] * q[3] + p[4] * q[4] + p[5] * q[5])};
      unsigned in_own_bin = 0;
      for (int k = 0; k < angle_bins; ++k) {
        const unsigned voters =
            __ballot_sync(all_lanes, bins[k / PointPairs::bins] == k % PointPairs::bins);
        if (k == lane()) in_own_bin = voters;
      }
      for (int r = 0; r < PointPairs::rings; ++r)
        counts[r] += __popc(in_own_bin & __ballot_sync(all_lanes, ring == r));

      const float terms[PointPairs::moments] = {x, y, z, x * x, x * y, x * z, y * y, y * z, z * z};
      for (int k = 0; k < sum_count; ++k) {
        if (4 * d < static_cast<float>(1 << k / PointPairs::moments))
          sums[k] += terms[k % PointPairs::moments];
      }
    }
    for (int r = 0; r < PointPairs::rings; ++r) {
      if (lane() < angle_bins)
        statistics(key, lane() * PointPairs::rings + r) = static_cast<float>(counts[r]);
    }
    for (int k = 0; k < sum_count; ++k) {
      const double sum = warp_sum(sums[k]);
      if (lane() == 0) statistics(key, PointPairs::counts + k) = static_cast<float>(sum);
    }
  }
}

}  // namespace taskdict::kernels
