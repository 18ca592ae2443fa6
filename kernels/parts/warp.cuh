// Most kernels give each row of a batch to one warp. All 32 lanes of a warp call the collective
// functions of parts/ together, and all receive the same result.
#pragma once

#include <cuda_runtime.h>

#include <climits>
#include <cmath>

#include "contract/matrix_view.hpp"

namespace taskdict::kernels {

constexpr int warp_size = 32;
constexpr unsigned all_lanes = 0xFFFFFFFFU;
constexpr int block_warps = 4;
/// Threads in a block, unless a kernel names a number of its own.
constexpr int block_size = block_warps * warp_size;

/// A tile is 32 neighbouring entries, one for each lane.
constexpr Index tiles_for(Index entries) {
  return (entries + warp_size - 1) / warp_size;
}

__device__ inline int lane() {
  return static_cast<int>(threadIdx.x % warp_size);
}

__device__ inline int warp_in_block() {
  return static_cast<int>(threadIdx.x / warp_size);
}

__device__ inline Index thread_in_grid() {
  return Index{blockIdx.x} * blockDim.x + threadIdx.x;
}

__device__ inline Index threads_in_grid() {
  return Index{gridDim.x} * blockDim.x;
}

__device__ inline Index warp_in_grid() {
  return thread_in_grid() / warp_size;
}

__device__ inline Index warps_in_grid() {
  return threads_in_grid() / warp_size;
}

/// The shared memory that the launch asked for.
__device__ inline double* shared_memory() {
  extern __shared__ double dynamic_shared_memory[];
  return dynamic_shared_memory;
}

/// Calls `visit(i)` for i = first, first + step … below `end`, in a loop that seldom runs more than
/// a few times. nvcc would unroll it, and the set-up of that costs more than the loop.
template <class Visit>
__device__ void short_loop(int first, int end, int step, const Visit& visit) {
#ifdef __CUDACC__
#pragma unroll 1
#endif
  for (int i = first; i < end; i += step) visit(i);
}

/// For this lane's places l, l + 32 … in a support.
template <class Visit>
__device__ void for_own_places(int size, const Visit& visit) {
  short_loop(lane(), size, warp_size, visit);
}

/// Calls `visit(j, row[j])` for this lane's entries l, l + 32 …, in order. The loads come in
/// batches, so that a warp waits for memory once for each batch.
template <class Visit>
__device__ void for_own_entries(const float* row, int length, const Visit& visit) {
  constexpr int in_flight = 8;
  for (int first = lane(); first < length; first += in_flight * warp_size) {
    float values[in_flight];
    for (int i = 0; i < in_flight; ++i) {
      values[i] = first + i * warp_size < length ? row[first + i * warp_size] : 0;
    }
    for (int i = 0; i < in_flight; ++i) {
      if (first + i * warp_size < length) visit(first + i * warp_size, values[i]);
    }
  }
}

/// Partners in the butterfly add the same two numbers, so every lane ends with the same bits.
__device__ inline double warp_sum(double value) {
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(all_lanes, value, distance);
  }
  return value;
}

/// Lane l reads the entries l, l + 32 … alone.
__device__ inline double warp_dot(const float* a, const float* b, Index length) {
  double sum = 0;
  for (Index j = lane(); j < length; j += warp_size) sum += double{a[j]} * b[j];
  return warp_sum(sum);
}

template <class T>
__device__ T warp_min(T value) {
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    const T other = __shfl_xor_sync(all_lanes, value, distance);
    if (other < value) value = other;
  }
  return value;
}

/// One instruction from compute capability 8.0 on.
__device__ inline int warp_min(int value) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
  return warp_min<int>(value);
#else
  return __reduce_min_sync(all_lanes, value);
#endif
}

/// Of the lanes in a ballot, the number that come before this one.
__device__ inline int count_below(unsigned lanes) {
  return __popc(lanes & ((1U << lane()) - 1));
}

/// Of those that are set, of which there must be one.
__device__ inline int lowest_bit(unsigned bits) {
  return __ffs(static_cast<int>(bits)) - 1;
}

/// Orders magnitudes by their exponents and leading 15 bits, and leaves five bits for a lane.
__device__ inline int rough_rank(double value) {
  return __double2hiint(value) & (INT_MAX - (warp_size - 1));
}

/// The first candidate with the least of the ranks, which are ± `rough_rank`. There must be one.
__device__ inline int lane_of_least(bool is_candidate, int rank) {
  return warp_min(is_candidate ? rank + lane() : INT_MAX) & (warp_size - 1);
}

/// The least of the values offered, and the first index that has it. NaN is never the least.
struct Least {
  double value = HUGE_VAL;
  int index = INT_MAX;

  __device__ bool found() const { return index != INT_MAX; }

  /// A lane must offer its indices in rising order.
  __device__ void offer(double candidate, int at) {
    if (candidate < value) *this = {candidate, at};
  }

  __device__ Least across_warp() const {
    if (!__any_sync(all_lanes, found())) return {};
    const double least = warp_min(value);
    return {least, warp_min(value == least ? index : INT_MAX)};
  }
};

}  // namespace taskdict::kernels
