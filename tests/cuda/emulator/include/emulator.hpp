// What a test can set and see of the emulated GPU.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace taskdict::emulator {

struct Machine {
  int devices = 1;
  int capability = 75;
  /// Few, so that small batches already make the kernels stride.
  int multiprocessors = 2;
  bool has_pools = true;
  /// False for a cuSOLVER that does not report a matrix that is not positive definite.
  bool potrf_sets_info = true;
  std::size_t memory_bytes = std::size_t{2} << 30;
  /// Of the order in which blocks and threads run.
  std::uint64_t seed = 1;

  /// The number of calls to the runtime or a library that succeed before one fails; negative for
  /// all. Calls that only give something back are not counted.
  int calls_before_failure = -1;
  std::string failed_call;
  int synchronisations = 0;
};

Machine& machine();

std::size_t allocated_bytes();

/// Streams, pools and the libraries' handles.
int live_handles();

}  // namespace taskdict::emulator
