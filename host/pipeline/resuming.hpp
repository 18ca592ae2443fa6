// What `train` and `run` share of --resume.
#pragma once

#include "core/run.hpp"
#include "pipeline/config/config.hpp"
#include "pipeline/files.hpp"

namespace taskdict {

/// Such as "it has seed = 0, and this run has seed = 4"; empty if all keys agree.
std::string first_difference(const JobConfig& earlier, const JobConfig& now);

/// `load_config`. But to resume the `output` of a release that had fewer keys, the settings stored
/// there take the place of today's defaults.
JobConfig config_for(const Path& name, std::span<const std::string> assignments,
                     const Output& output);

/// Makes Ctrl-C say which flags will resume the work.
void announce_resuming(std::string_view flags);

/// Trains with checkpoints, on data with a given `Fingerprint`.
class Resumer {
 public:
  explicit Resumer(std::uint64_t data) : data_(data) {}

  std::uint64_t data() const { return data_; }

  /// Runs `train` with the checkpoint at `path`, from where that stands if it exists. The file
  /// stays, unless it is new and `train` fails before its first snapshot, or by an InputError.
  /// The run's ranks all call it, and see rank 0's checkpoint. An empty path keeps none.
  void with_checkpoint(const Path& path, const JobConfig& config, const Run& run,
                       const std::function<void(Checkpoint&)>& train);

 private:
  std::uint64_t data_;
  bool has_trained_ = false;
};

/// Warns if earlier work was done by another version, or on another device.
void compare_with_earlier(const std::string& program, const std::string& device, const Run& run);

}  // namespace taskdict
