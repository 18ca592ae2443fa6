// What the parts of the emulator share.
//
// Each thread is a fiber, threads and blocks run in a seeded, shuffled order, and a stream's work
// runs only when it is waited for. The compiler's -fsanitize=thread instrumentation shows the
// emulator every load and store. It stops at:
//
//   - a race, found from the barriers between two accesses, of which a shuffle is none
//   - an access out of bounds, misaligned or after a free, and a read of what was never written
//   - a host pointer on the device, or the reverse
//   - a scan whose sums depend on their order
//   - a divergent barrier, or a mask other than the whole warp, which is stricter than the hardware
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
