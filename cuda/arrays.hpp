#pragma once

#include <map>

#include "stream.hpp"

namespace taskdict::gpu {

/// The memory that callers ask for. An array lies on the GPU while that leaves room to work, and
/// otherwise in the host's pinned memory, which kernels then reach across the bus by the same
/// pointer. Managed memory would page by itself, but can hang a GPU that it oversubscribes.
class Arrays {
 public:
  explicit Arrays(const Stream& stream);

  /// The GPU's memory that was free at the start.
  std::size_t capacity() const { return capacity_; }
  /// The GPU's memory that large arrays leave for small ones and for the scratch of calls.
  std::size_t reserve() const { return reserve_; }

  void* allocate(std::size_t bytes);
  void release(void* memory) noexcept;
  /// For any address within an array.
  bool is_on_host(const void* address) const;

 private:
  struct Array {
    std::size_t bytes;
    Pinned on_host;  ///< Null for one on the GPU.
  };

  bool has_room_for(std::size_t bytes) const;

  const Stream& stream_;
  std::size_t capacity_;
  std::size_t reserve_;
  std::size_t used_ = 0;
  std::map<const void*, Array> arrays_;
};

}  // namespace taskdict::gpu
