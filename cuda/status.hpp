// NVIDIA's status codes as exceptions, and its handles as owners.
#pragma once

#include <cuda_runtime.h>

#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

namespace taskdict::gpu {

inline void check(cudaError_t status, std::string_view call) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Clears it, or Thrust would take it for a failure of its next launch.
  throw std::runtime_error(std::string(call) + " failed: " + cudaGetErrorString(status));
}

/// A failure to destroy goes unreported: it can only repeat that of an earlier call.
template <auto destroy>
struct Destroyer {
  void operator()(auto* handle) const { destroy(handle); }
};

template <class Handle, auto destroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroyer<destroy>>;

}  // namespace taskdict::gpu
