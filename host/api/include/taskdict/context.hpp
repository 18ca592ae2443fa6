// Where a call runs, how it reports, and how it fails.
#pragma once

#include <filesystem>
#include <functional>
#include <stdexcept>
#include <string>

#include "taskdict/matrix.hpp"
#include "taskdict/types.hpp"

namespace taskdict::v1 {

/// Thrown once `Context::should_stop` has returned true.
class TASKDICT_API Interrupted : public std::runtime_error {
 public:
  Interrupted() : std::runtime_error("interrupted") {}
};

/// The callbacks may be empty. Several threads may call the library at once.
struct Context {
  Device device = Device::automatic;
  /// 0 for one a core, or OMP_NUM_THREADS. The number never changes a result.
  int threads = 0;
  /// A folder that keeps the spectra of meshes from call to call; empty for none.
  std::filesystem::path cache = {};
  /// Called on the calling thread. If it is empty, warnings go to standard error.
  std::function<void(const std::string& message)> warn = {};
  /// Called on any thread, one call at a time. `total` is −1 for a stage that ends by itself.
  std::function<void(const std::string& stage, Index done, Index total)> progress = {};
  /// Asked very often, on the calling thread.
  std::function<bool()> should_stop = {};
  /// Hears how an input was understood, and what validation chose. Called on the calling thread.
  std::function<void(const std::string& line)> note = {};
};

/// Such as "0.1.0".
TASKDICT_API std::string version();

}  // namespace taskdict::v1
