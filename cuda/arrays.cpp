#include "arrays.hpp"

#include <algorithm>

namespace taskdict::gpu {
namespace {

std::size_t free_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "cudaMemGetInfo");
  return free;
}

}  // namespace

Arrays::Arrays(const Stream& stream)
    : stream_(stream),
      capacity_(free_bytes()),
      reserve_(std::min(capacity_ / 2, std::size_t{1} << 30)) {}

bool Arrays::has_room_for(std::size_t bytes) const {
  // Small arrays, such as a dictionary, are read most often, and may take a quarter of the reserve.
  if (bytes <= reserve_ / 16) return used_ + bytes <= capacity_ - reserve_ / 4 * 3;
  // Samples leave room for the arrays that are made for each block of them.
  return bytes <= capacity_ && used_ + bytes + bytes / 4 <= capacity_ - reserve_;
}

void* Arrays::allocate(std::size_t bytes) {
  if (bytes == 0) return nullptr;
  // Another program may have taken the room since the start.
  if (void* memory = has_room_for(bytes) ? stream_.try_allocate(bytes) : nullptr) {
    used_ += bytes;
    arrays_[memory] = {bytes, nullptr};
    return memory;
  }
  Pinned pinned = allocate_pinned(bytes, cudaHostAllocMapped);
  void* memory = pinned.get();
  arrays_[memory] = {bytes, std::move(pinned)};
  return memory;
}

void Arrays::release(void* memory) noexcept {
  const auto array = arrays_.extract(memory);
  if (array.empty()) return;
  if (array.mapped().on_host) {
    cudaStreamSynchronize(stream_.get());  // Queued work may still use it.
  } else {
    used_ -= array.mapped().bytes;
    stream_.release(memory);
  }
}

bool Arrays::is_on_host(const void* address) const {
  const auto after = arrays_.upper_bound(address);
  return after != arrays_.begin() && std::prev(after)->second.on_host != nullptr;
}

}  // namespace taskdict::gpu
