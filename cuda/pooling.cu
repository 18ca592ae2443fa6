#include "launch.cuh"
#include "operations.hpp"
#include "pool.cuh"
#include "pool_adjoint.cuh"

namespace taskdict::gpu {

void pool(const Stream& stream, ConstView codes, const Segments& segments, Activation activation,
          View sums) {
  constexpr int threads = kernels::pool_warps * kernels::warp_size;
  const Index tiles = segments.count * kernels::pool_tiles_a_segment(codes.cols);
  const Launch launch(stream, "pool", kernels::pool, tiles, {threads, threads});
  launch(codes, segments, activation, sums);
}

void pool_adjoint(const Stream& stream, ConstView codes, const Segments& segments,
                  Activation activation, ConstView sum_slopes, View code_slopes) {
  const Launch launch(stream, "pool_adjoint", kernels::pool_adjoint, blocks_for_rows(codes.rows));
  launch(codes, segments, activation, sum_slopes, code_slopes);
}

}  // namespace taskdict::gpu
