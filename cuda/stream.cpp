#include "stream.hpp"

#include <cstdint>
#include <limits>

namespace taskdict::gpu {
namespace {

int current_device() {
  int count = 0;
  check(cudaGetDeviceCount(&count), "cudaGetDeviceCount");
  if (count == 0) throw std::runtime_error("cudaGetDeviceCount found no GPU");
  int device = 0;
  check(cudaGetDevice(&device), "cudaGetDevice");
  return device;
}

Owned<cudaMemPool_t, cudaMemPoolDestroy> make_pool(int device) {
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  properties.location.id = device;
  cudaMemPool_t handle = nullptr;
  check(cudaMemPoolCreate(&handle, &properties), "cudaMemPoolCreate");
  Owned<cudaMemPool_t, cudaMemPoolDestroy> pool(handle);
  // By default a pool hands its free memory back at every synchronisation.
  std::uint64_t kept = std::numeric_limits<std::uint64_t>::max();
  check(cudaMemPoolSetAttribute(handle, cudaMemPoolAttrReleaseThreshold, &kept),
        "cudaMemPoolSetAttribute");
  return pool;
}

}  // namespace

Stream::Stream() {
  const int device = current_device();
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, device), "cudaGetDeviceProperties");
  device_name_ = properties.name;
  multiprocessors_ = properties.multiProcessorCount;
  if (properties.major * 10 + properties.minor < 75) {
    throw std::runtime_error(device_name_ + " has compute capability " +
                             std::to_string(properties.major) + "." +
                             std::to_string(properties.minor) + ", and the kernels need 7.5");
  }
  cudaStream_t handle = nullptr;
  check(cudaStreamCreateWithFlags(&handle, cudaStreamNonBlocking), "cudaStreamCreateWithFlags");
  stream_.reset(handle);
  if (properties.memoryPoolsSupported != 0) pool_ = make_pool(device);
}

void* Stream::allocate(std::size_t bytes) const {
  if (bytes == 0) return nullptr;
  void* memory = nullptr;
  const cudaError_t status = pool_ ? cudaMallocFromPoolAsync(&memory, bytes, pool_.get(), get())
                                   : cudaMalloc(&memory, bytes);
  if (status != cudaSuccess) {
    const std::string call = pool_ ? "cudaMallocFromPoolAsync" : "cudaMalloc";
    check(status, call + " of " + std::to_string(bytes) + " bytes");
  }
  return memory;
}

void Stream::release(void* memory) const noexcept {
  if (memory == nullptr) return;
  if (pool_) {
    cudaFreeAsync(memory, get());
  } else {
    cudaStreamSynchronize(get());
    cudaFree(memory);
  }
}

void Stream::copy(const void* source, void* target, std::size_t bytes, cudaMemcpyKind kind) const {
  if (bytes > 0) check(cudaMemcpyAsync(target, source, bytes, kind, get()), "cudaMemcpyAsync");
}

void Stream::clear(void* memory, std::size_t bytes) const {
  check(cudaMemsetAsync(memory, 0, bytes, get()), "cudaMemsetAsync");
}

void Stream::wait() const {
  check(cudaStreamSynchronize(get()), "cudaStreamSynchronize");
}

}  // namespace taskdict::gpu
