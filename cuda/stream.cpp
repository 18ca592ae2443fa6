#include "stream.hpp"

#include <cstdint>
#include <limits>

namespace taskdict::gpu {
namespace {

int device_count() {
  int count = 0;
  check(cudaGetDeviceCount(&count), "cudaGetDeviceCount");
  if (count == 0) throw std::runtime_error("cudaGetDeviceCount found no GPU");
  return count;
}

int current_device() {
  device_count();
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

void check_allocation(cudaError_t status, const char* call, std::size_t bytes) {
  if (status != cudaSuccess) check(status, call + (" of " + std::to_string(bytes) + " bytes"));
}

}  // namespace

Pinned allocate_pinned(std::size_t bytes, unsigned flags) {
  void* memory = nullptr;
  check_allocation(cudaHostAlloc(&memory, bytes, flags), "cudaHostAlloc", bytes);
  return Pinned(memory);
}

void choose_device(int number) {
  check(cudaSetDevice(number % device_count()), "cudaSetDevice");
}

CurrentDevice::CurrentDevice(const Stream& stream) : own_(stream.device()) {
  check(cudaGetDevice(&earlier_), "cudaGetDevice");
  if (earlier_ != own_) check(cudaSetDevice(own_), "cudaSetDevice");
}

CurrentDevice::~CurrentDevice() {
  if (earlier_ != own_) cudaSetDevice(earlier_);
}

Stream::Stream(cudaStream_t borrowed) : device_(current_device()), handle_(borrowed) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, device_), "cudaGetDeviceProperties");
  device_name_ = properties.name;
  multiprocessors_ = properties.multiProcessorCount;
  if (properties.major * 10 + properties.minor < 75) {
    throw std::runtime_error(device_name_ + " has compute capability " +
                             std::to_string(properties.major) + "." +
                             std::to_string(properties.minor) + ", and the kernels need 7.5");
  }
  if (borrowed == nullptr) {
    check(cudaStreamCreateWithFlags(&handle_, cudaStreamNonBlocking), "cudaStreamCreateWithFlags");
    owned_.reset(handle_);
  }
  if (properties.memoryPoolsSupported != 0) pool_ = make_pool(device_);
}

cudaError_t Stream::request(void** memory, std::size_t bytes) const {
  return pool_ ? cudaMallocFromPoolAsync(memory, bytes, pool_.get(), get())
               : cudaMalloc(memory, bytes);
}

void Stream::check_request(cudaError_t status, std::size_t bytes) const {
  check_allocation(status, pool_ ? "cudaMallocFromPoolAsync" : "cudaMalloc", bytes);
}

void* Stream::allocate(std::size_t bytes) const {
  void* memory = nullptr;
  if (bytes > 0) check_request(request(&memory, bytes), bytes);
  return memory;
}

void* Stream::try_allocate(std::size_t bytes) const {
  void* memory = nullptr;
  const cudaError_t status = request(&memory, bytes);
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    return nullptr;
  }
  check_request(status, bytes);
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
