// The errors and choices that the library's own code shares with its callers.
#pragma once

#include <stdexcept>

#define TASKDICT_API __attribute__((visibility("default")))

namespace taskdict {

/// Something that the user can mend: a file, an argument or a key. The message starts with its name
/// and gives the cause. The program exits with status 2.
class TASKDICT_API InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

enum class Device {
  automatic,  ///< A GPU that passes a check against the CPU, or else the CPU.
  cpu,
  cuda,
};

enum class Metric {
  l1,
  l2,
  chi2,     ///< √Σ (a − b)² / (|a| + |b|). The root gives it the scale of L1.
  hamming,  ///< The number of entries that differ.
};

}  // namespace taskdict
