#include <stdexcept>
#include <utility>
#include <vector>

#include "machine.hpp"
#include "memory.hpp"
#include "scheduler.hpp"

struct CUstream_st {
  std::vector<std::function<void()>> queue;
  bool has_failed = false;  ///< A fault in queued work fails every later wait too.
};

namespace taskdict::emulator {
namespace {

void drain(cudaStream_t stream) {
  if (stream->queue.empty()) return;
  set_memory_open(true);
  for (const auto& work : std::exchange(stream->queue, {})) work();
  set_memory_open(false);
}

bool is_line(const dim3& extent, unsigned longest) {
  return extent.x >= 1 && extent.x <= longest && extent.y == 1 && extent.z == 1;
}

}  // namespace

cudaError_t enqueue(cudaStream_t stream, std::function<void()> work) {
  // The default stream is refused, since nothing would order it with the back end's own.
  if (stream == nullptr) return cudaErrorInvalidResourceHandle;
  stream->queue.push_back(std::move(work));
  // Queued frees hold their memory.
  if (stream->queue.size() > 256) drain(stream);
  return cudaSuccess;
}

cudaError_t launch(const cudaLaunchConfig_t& config, const KernelCall& call) {
  if (fails_now("cudaLaunchKernelEx")) return cudaErrorUnknown;
  if (!is_line(config.gridDim, 0x7FFFFFFF) || !is_line(config.blockDim, max_block_threads)) {
    return cudaErrorInvalidConfiguration;
  }
  if (config.dynamicSmemBytes > max_shared_bytes || call.parameter_bytes > 4096) {
    return cudaErrorInvalidValue;
  }
  ++machine().counts.launches;
  const auto* bytes = static_cast<const char*>(call.parameters);
  return enqueue(config.stream, [=, copy = std::vector(bytes, bytes + call.parameter_bytes)] {
    run_grid(config, {call.invoke, copy.data(), copy.size()});
  });
}

void queue_algorithm(const char* name, cudaStream_t stream, std::span<const std::byte> input,
                     std::span<const std::byte> output, const std::function<void()>& work) {
  const auto checked = [=] {
    require_allocation(input.data(), input.size(), name);
    claim_output(output.data(), output.size(), name);
    work();
  };
  if (fails_now(name) || last_error != cudaSuccess || enqueue(stream, checked) != cudaSuccess) {
    throw std::runtime_error("parallel_for failed");
  }
}

cudaError_t occupancy(int* blocks, int threads, std::size_t shared_bytes) {
  if (fails_now("cudaOccupancyMaxActiveBlocksPerMultiprocessor")) return cudaErrorUnknown;
  if (threads < 1) return cudaErrorInvalidValue;
  *blocks = threads <= max_block_threads && shared_bytes <= max_shared_bytes ? 1 : 0;
  return cudaSuccess;
}

}  // namespace taskdict::emulator

using namespace taskdict::emulator;

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  if (fails_now(__func__)) return cudaErrorUnknown;
  if (flags > cudaStreamNonBlocking) return cudaErrorInvalidValue;
  *stream = new CUstream_st;
  count_handles(1);
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  if (stream == nullptr) return cudaErrorInvalidResourceHandle;
  drain(stream);
  ++machine().counts.waits;
  if (fails_now(__func__)) stream->has_failed = true;
  return stream->has_failed ? cudaErrorUnknown : cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  drain(stream);
  delete stream;
  count_handles(-1);
  return cudaSuccess;
}
