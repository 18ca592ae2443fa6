#pragma once

#include <vector>

#include "stream.hpp"

namespace taskdict::gpu {

/// Copies between the host and the GPU, through pinned memory. A large one goes in pieces, so that
/// the host fills the next piece while the last is on the bus.
class Staging {
 public:
  Staging(const Stream& stream, std::size_t bytes);
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
  ~Staging();

  /// Waits only when the pinned memory is full. `host` is free at once.
  void upload(const void* host, void* device, std::size_t bytes);
  /// `host` is filled by the end of the next `wait`, unless a call throws before that.
  void download(const void* device, void* host, std::size_t bytes);
  void wait();
  /// Waits, but leaves the targets of downloads alone, since they may be gone.
  void abandon() noexcept;

 private:
  struct Delivery {
    const void* staged;
    void* host;
    std::size_t bytes;
  };

  std::size_t piece_bytes() const { return capacity_ / 8 + 1; }
  void* take(std::size_t bytes);

  const Stream& stream_;
  Pinned memory_;
  std::size_t capacity_;
  std::size_t used_ = 0;
  std::vector<Delivery> deliveries_;
};

}  // namespace taskdict::gpu
