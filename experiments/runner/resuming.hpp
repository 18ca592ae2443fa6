// What `train` and `run` share of --resume.
#pragma once

#include "cli/console.hpp"
#include "core/checkpoint.hpp"
#include "pipeline/config/config.hpp"

namespace taskdict {

/// Such as "it has seed = 0, and this run has seed = 4"; empty if all keys agree.
std::string first_difference(const JobConfig& earlier, const JobConfig& now);

/// Makes Ctrl-C say which flags will resume the work.
void announce_resuming(std::string_view flags);

/// Trains with checkpoints, on given data and a given device.
class Resumer {
 public:
  Resumer(std::uint64_t data, std::string device, Console& console)
      : data_(data), device_(std::move(device)), console_(console) {}

  std::uint64_t data() const { return data_; }
  const std::string& device() const { return device_; }

  /// Runs `train` with the checkpoint at `path`, from where that stands if it exists. The file
  /// stays, unless it is new and `train` fails before its first snapshot, or by an InputError.
  void with_checkpoint(const Path& path, const JobConfig& config,
                       const std::function<void(Checkpoint&)>& train);

  /// Warns, once for each, if earlier work was done by another version or on another device.
  void compare_with(const std::string& program, const std::string& device);

 private:
  std::uint64_t data_;
  std::string device_;
  Console& console_;
  Words warnings_;
  bool has_trained_ = false;
};

}  // namespace taskdict
