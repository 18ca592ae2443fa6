#include "staging.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace taskdict::gpu {

Staging::Staging(const Stream& stream, std::size_t bytes)
    : stream_(stream), memory_(allocate_pinned(bytes, cudaHostAllocDefault)), capacity_(bytes) {}

Staging::~Staging() {
  abandon();  // Queued copies may still use the memory.
}

void Staging::upload(const void* host, void* device, std::size_t bytes) {
  for (std::size_t done = 0; done < bytes; done += piece_bytes()) {
    const std::size_t size = std::min(piece_bytes(), bytes - done);
    const void* staged = std::memcpy(take(size), static_cast<const char*>(host) + done, size);
    stream_.copy(staged, static_cast<char*>(device) + done, size, cudaMemcpyHostToDevice);
  }
}

void Staging::download(const void* device, void* host, std::size_t bytes) {
  for (std::size_t done = 0; done < bytes; done += piece_bytes()) {
    const std::size_t size = std::min(piece_bytes(), bytes - done);
    void* staged = take(size);
    // Put back only if all goes well: after a failure, their targets may be gone.
    std::vector<Delivery> deliveries = std::exchange(deliveries_, {});
    stream_.copy(static_cast<const char*>(device) + done, staged, size, cudaMemcpyDeviceToHost);
    deliveries.push_back({staged, static_cast<char*>(host) + done, size});
    deliveries_ = std::move(deliveries);
  }
}

void Staging::abandon() noexcept {
  deliveries_.clear();
  if (std::exchange(used_, 0) > 0) cudaStreamSynchronize(stream_.get());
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
