#include <thrust/binary_search.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/scan.h>
#include <thrust/system/cuda/execution_policy.h>

#include "drawing.cuh"
#include "launch.cuh"
#include "operations.hpp"

namespace taskdict::gpu {

/// Gives Thrust its scratch memory from the stream's pool.
struct Scratch {
  using value_type = char;
  const Stream* stream;

  char* allocate(std::size_t bytes) const { return static_cast<char*>(stream->allocate(bytes)); }
  void deallocate(char* memory, std::size_t /*bytes*/) const noexcept { stream->release(memory); }
};

/// The total stays on the GPU, so that nothing waits for it.
struct ShareOfTotal {
  const double* total;

  __host__ __device__ double operator()(float fraction) const { return fraction * *total; }
};

/// Thrust's errors name its inner steps, and not the algorithm that was called.
template <class Call>
void call_thrust(const char* algorithm, const Call& call) {
  try {
    call();
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(std::string("thrust::") + algorithm + " failed: " + error.what());
  }
}

void draw_rows(const Stream& stream, ConstView rows, const float* points, View drawn) {
  const DeviceBuffer<double> weights(stream, rows.rows);
  const DeviceBuffer<Index> choices(stream, drawn.rows);
  constexpr int warps = kernels::round_weights_warps;
  const Launch norms(stream, "squared_norms", kernels::squared_norms, blocks_for_rows(rows.rows));
  const Launch round_weights(stream, "round_weights", kernels::round_weights, 1,
                             {warps * kernels::warp_size, warps});
  const Launch gather(stream, "gather_rows", kernels::gather_rows, blocks_for_rows(drawn.rows));
  norms(rows, weights.data());
  round_weights(weights.data(), rows.rows);

  Scratch scratch{&stream};
  const auto policy = thrust::cuda::par_nosync(scratch).on(stream.get());
  double* const first = weights.data();
  double* const last = first + rows.rows;
  const auto places = thrust::make_transform_iterator(points, ShareOfTotal{last - 1});
  call_thrust("inclusive_scan", [&] { thrust::inclusive_scan(policy, first, last, first); });
  call_thrust("upper_bound", [&] {
    thrust::upper_bound(policy, first, last, places, places + drawn.rows, choices.data());
  });
  gather(rows, choices.data(), drawn);
}

}  // namespace taskdict::gpu
