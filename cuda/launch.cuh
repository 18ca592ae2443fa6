#pragma once

#include <algorithm>

#include "parts/warp.cuh"
#include "stream.hpp"

namespace taskdict::gpu {

/// What every GPU gives a block without being asked for more.
constexpr Index shared_doubles_limit = 48 * 1024 / sizeof(double);

struct BlockShape {
  int threads = kernels::block_size;
  Index shared_doubles = 0;
};

constexpr Index divide_up(Index count, Index size) {
  return (count + size - 1) / size;
}

/// A kernel with its grid. Every kernel strides over its work, so the grid has no more blocks than
/// the GPU runs at once, and no size of batch can pass the limits on a launch.
template <class... Parameters>
class Launch {
 public:
  using Kernel = void (*)(Parameters...);

  Launch(const Stream& stream, const char* name, Kernel kernel, Index useful_blocks,
         BlockShape block = {})
      : name_(name), kernel_(kernel) {
    config_.blockDim = dim3(block.threads);
    config_.dynamicSmemBytes = block.shared_doubles * sizeof(double);
    config_.stream = stream.get();
    int resident = 0;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel, block.threads,
                                                        config_.dynamicSmemBytes),
          "cudaOccupancyMaxActiveBlocksPerMultiprocessor");
    const Index blocks = std::min(useful_blocks, Index{resident} * stream.multiprocessors());
    config_.gridDim = dim3(static_cast<unsigned>(std::max<Index>(blocks, 1)));
  }

  Index warps() const { return Index{config_.gridDim.x} * config_.blockDim.x / kernels::warp_size; }

  void operator()(Parameters... arguments) const {
    const cudaError_t status = cudaLaunchKernelEx(&config_, kernel_, arguments...);
    if (status != cudaSuccess) check(status, std::string("cudaLaunchKernelEx of ") + name_);
  }

 private:
  const char* name_;
  Kernel kernel_;
  cudaLaunchConfig_t config_{};
};

/// For kernels that give a warp to each row.
constexpr Index blocks_for_rows(Index rows) {
  return divide_up(rows, kernels::block_warps);
}

/// Into how many parts, one for each warp, to cut sums of `rows` terms that have `entries` results:
/// enough to fill the largest GPUs, within 8 MB. The GPU has no say, so all give the same bits.
constexpr Index count_parts(Index rows, Index entries) {
  constexpr Index least_rows = 32;
  constexpr Index most_entries = Index{1} << 20;
  return std::max<Index>(1, std::min(rows / least_rows, most_entries / entries));
}

/// For kernels that give a thread to each entry.
constexpr Index blocks_for_entries(Index entries) {
  return divide_up(entries, kernels::block_size);
}

}  // namespace taskdict::gpu
