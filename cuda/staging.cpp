#include "staging.hpp"

#include <cstring>
#include <utility>

namespace taskdict::gpu {

Staging::Staging(const Stream& stream, std::size_t bytes)
    : stream_(stream), memory_(allocate_pinned(bytes, cudaHostAllocDefault)), capacity_(bytes) {}

Staging::~Staging() {
  cudaStreamSynchronize(stream_.get());  // Queued copies may still use the memory.
}

void Staging::upload(const void* host, void* device, std::size_t bytes) {
  if (bytes > capacity_) {
    stream_.copy(host, device, bytes, cudaMemcpyHostToDevice);
    wait();
  } else if (bytes > 0) {
    stream_.copy(std::memcpy(take(bytes), host, bytes), device, bytes, cudaMemcpyHostToDevice);
  }
}

void Staging::download(const void* device, void* host, std::size_t bytes) {
  if (bytes == 0) return;
  void* target = bytes > capacity_ ? host : take(bytes);
  // Put back only if all goes well: after a failure, their targets may be gone.
  std::vector<Delivery> deliveries = std::exchange(deliveries_, {});
  stream_.copy(device, target, bytes, cudaMemcpyDeviceToHost);
  if (target != host) deliveries.push_back({target, host, bytes});
  deliveries_ = std::move(deliveries);
}

void Staging::wait() {
  const std::vector<Delivery> deliveries = std::exchange(deliveries_, {});
  stream_.wait();
  for (const auto& [staged, host, bytes] : deliveries) std::memcpy(host, staged, bytes);
  used_ = 0;
}

void* Staging::take(std::size_t bytes) {
  constexpr std::size_t alignment = 256;
  if (used_ + bytes > capacity_) wait();
  void* memory = static_cast<char*>(memory_.get()) + used_;
  used_ += (bytes + alignment - 1) / alignment * alignment;
  return memory;
}

}  // namespace taskdict::gpu
