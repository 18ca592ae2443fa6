#pragma once

#include <vector>

#include "stream.hpp"

namespace taskdict::gpu {

/// Copies between the host and the GPU, through pinned memory. A copy from or to ordinary memory
/// may wait for the stream, and only one that is larger than all the pinned memory goes that way.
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

 private:
  struct Delivery {
    const void* staged;
    void* host;
    std::size_t bytes;
  };

  void* take(std::size_t bytes);

  const Stream& stream_;
  Pinned memory_;
  std::size_t capacity_;
  std::size_t used_ = 0;
  std::vector<Delivery> deliveries_;
};

}  // namespace taskdict::gpu
