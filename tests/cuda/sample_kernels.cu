#include "sample_kernels.hpp"

#include "parts/warp.cuh"

namespace taskdict::samples {

using kernels::all_lanes;
using kernels::lane;
using kernels::shared_memory;

__global__ void reverse(float* data) {
  shared_memory()[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = static_cast<float>(shared_memory()[63 - threadIdx.x]);
}

__global__ void use_warp_intrinsics(float* data) {
  const float own = data[threadIdx.x];
  data[threadIdx.x] = 10000 * __shfl_sync(all_lanes, own, 3) +
                      100 * __shfl_xor_sync(all_lanes, own, 1) +
                      static_cast<float>(__ballot_sync(all_lanes, own < 3));
}

__global__ void record_order(float* data) {
  int* counter = reinterpret_cast<int*>(shared_memory());
  if (threadIdx.x == 0) *counter = 0;
  __syncthreads();
  data[threadIdx.x] = static_cast<float>(atomicAdd(counter, 1));
}

__global__ void reverse_without_barrier(float* data) {
  const float mirrored = data[63 - threadIdx.x];
  data[threadIdx.x] = mirrored;
}

__global__ void overwrite_what_others_read(float* data) {
  const float first = __shfl_sync(all_lanes, data[0], 0);
  if (threadIdx.x == 0) data[0] = first + 1;
}

__global__ void order_by_shuffle(float* data) {
  data[threadIdx.x] = 1;
  const unsigned partner = __shfl_xor_sync(all_lanes, unsigned{threadIdx.x}, 1);
  shared_memory()[threadIdx.x] = data[partner];
}

__global__ void order_warps_by_warp_barrier(float* data) {
  data[threadIdx.x] = 1;
  __syncwarp();
  shared_memory()[threadIdx.x] = data[63 - threadIdx.x];
}

__global__ void write_own_entry(float* data) {
  data[threadIdx.x] = 1;
}

__global__ void read_past_the_end(float* data) {
  shared_memory()[threadIdx.x] = data[threadIdx.x + 1];
}

__global__ void write_before_the_start(float* data) {
  data[lane() - 1 + 32 * kernels::warp_in_block()] = 1;
}

__global__ void write_past_shared_memory(float* data) {
  shared_memory()[threadIdx.x + 1] = data[0];
}

__global__ void read_new_shared_memory(float* data) {
  data[threadIdx.x] = static_cast<float>(shared_memory()[threadIdx.x]);
}

__global__ void write_misaligned(float* data) {
  if (threadIdx.x == 0) *reinterpret_cast<double*>(data + 1) = 1;
}

__global__ void leave_before_barrier(float* /*data*/) {
  if (threadIdx.x != 5) __syncthreads();
}

__global__ void wait_at_two_barriers(float* data) {
  if (threadIdx.x < 32) {
    __syncthreads();
    data[threadIdx.x] = 1;
  } else {
    __syncthreads();
  }
}

__global__ void shuffle_in_a_branch(float* data) {
  if (lane() < 16) data[threadIdx.x] = __shfl_sync(all_lanes, 1.0F, 0);
}

__global__ void leave_self_out_of_mask(float* /*data*/) {
  __syncwarp(all_lanes - 1);
}

}  // namespace taskdict::samples
