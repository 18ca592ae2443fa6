#include "count_pairs.cuh"
#include "launch.cuh"
#include "operations.hpp"
#include "pool.cuh"
#include "sum_parts.cuh"

namespace taskdict::gpu {

void pool(const Stream& stream, ConstView codes, const Segments& segments, Activation activation,
          View sums) {
  const Index cuts = count_parts(codes.rows / segments.count, sums.size());
  const DeviceBuffer<double> values(stream, cuts * sums.size());
  const MatrixSpan<double> parts{values.data(), cuts * sums.rows, sums.cols};
  const Index tiles = parts.rows * kernels::tiles_for(parts.cols);
  const Launch launch(stream, "pool", kernels::pool, blocks_for_rows(tiles));
  launch(codes, segments, activation, parts);
  sum_parts(stream, parts, sums);
}

void count_pairs(const Stream& stream, ConstView points, View statistics) {
  const Launch launch(stream, "count_pairs", kernels::count_pairs,
                      blocks_for_rows(statistics.rows));
  launch(points, statistics);
}

void sum_parts(const Stream& stream, MatrixView<double> parts, View sums) {
  constexpr int threads = kernels::sum_parts_warps * kernels::warp_size;
  const Index tiles = sums.rows * kernels::tiles_for(sums.cols);
  const Launch launch(stream, "sum_parts", kernels::sum_parts, tiles, {threads, threads});
  launch(parts, sums);
}

}  // namespace taskdict::gpu
