// What a test can set and see of the emulated GPU.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace taskdict::emulator {

/// What has been asked of the GPU. Work within kernels is counted when it runs.
struct Counts {
  /// Synchronisations, and copies from or to memory that is not pinned, which may wait too.
  int waits = 0;
  int launches = 0;  ///< Of our own kernels.
  int allocations = 0;
  std::size_t uploaded_bytes = 0;
  std::size_t downloaded_bytes = 0;
  std::size_t unpinned_bytes = 0;  ///< Of either.
  std::size_t mapped_bytes = 0;    ///< Allocated on the host for kernels to use.
  std::int64_t exchanges = 0;      ///< Shuffles, votes and reductions, once for each warp.
  std::int64_t warp_barriers = 0;
};

struct Machine {
  int devices = 1;
  int current_device = 0;
  int capability = 75;
  /// Few, so that small batches already make the kernels stride.
  int multiprocessors = 2;
  bool has_pools = true;
  /// False for a cuSOLVER that does not report a matrix that is not positive definite.
  bool potrf_sets_info = true;
  std::size_t memory_bytes = std::size_t{2} << 30;
  std::size_t pinnable_bytes = std::size_t{2} << 30;
  /// Of the order in which blocks and threads run.
  std::uint64_t seed = 1;

  /// The number of calls to the runtime or a library that succeed before one fails; negative for
  /// all. Calls that only give something back are not counted.
  int calls_before_failure = -1;
  std::string failed_call;
  Counts counts{};
};

Machine& machine();

/// On the GPU and pinned.
std::size_t allocated_bytes();

/// Streams, pools and the libraries' handles.
int live_handles();

}  // namespace taskdict::emulator
