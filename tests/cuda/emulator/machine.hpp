// What the parts of the emulator share.
#pragma once

#include <cuda_runtime.h>

#include <functional>
#include <string>

#include "emulator.hpp"
#include "library_call.hpp"

namespace taskdict::emulator {

constexpr int warp_size = 32;
constexpr int max_block_threads = 1024;
constexpr std::size_t max_shared_bytes = 48 * 1024;

/// What cudaGetLastError will return. Only running out of memory sets it.
inline cudaError_t last_error = cudaSuccess;

/// Whether this is the call that a test has asked to fail.
bool fails_now(const char* call);

void count_handles(int change);

/// Work runs as late as it may, when the stream is waited for, so that a missing wait shows.
cudaError_t enqueue(cudaStream_t stream, std::function<void()> work);

}  // namespace taskdict::emulator
