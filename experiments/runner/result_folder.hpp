#pragma once

#include <optional>

#include "io/file_lock.hpp"
#include "runner/findings.hpp"

namespace taskdict {

/// What `run` writes. Each trial is stored as soon as it ends, and metrics.json last. A run that
/// replaces an earlier one is built in a hidden folder inside, and moved up only when it is whole.
class ResultFolder {
 public:
  /// --out, or a new folder under runs/. Throws InputError if that would replace results unasked,
  /// resume those of another config, or mix with those of a run under way. All ranks call it.
  ResultFolder(const ExperimentFiles& files, const JobConfig& config, const Run& run);

  const Path& path() const { return path_; }
  /// KIND/NAME.EXTENSION, where the name is a trial's. It lies there until `finish`.
  Path file(const std::string& kind, const std::string& name, const std::string& extension) const;
  /// Of one of a trial's candidates, which are numbered from 1.
  Path checkpoint(const std::string& name, std::size_t candidate) const;

  /// Call once the data have been checked, before the first trial, and on one rank only.
  void begin() const;

  /// With --resume, what an earlier run kept of a trial. Throws InputError if that was on other
  /// data, or has a newer format.
  std::optional<Record> recall(const std::string& name, std::uint64_t data) const;
  /// Writes a trial's files and then its record, and removes its checkpoints.
  void store(const std::string& name, std::uint64_t data, const Record& record,
             std::span<const Trial::File> files) const;

  /// `splits` has those of each setting.
  void finish(std::span<const Json> splits, const report::Document& document,
              const Json& metrics) const;

 private:
  void check_earlier_results(const ExperimentFiles& files, const JobConfig& config) const;
  void write_config() const;
  void remove_checkpoints(const std::string& prefix) const;
  void replace_earlier_results() const;

  Run run_;
  Path path_;
  Path work_;  // Where this run's files are written: `path_`, or the hidden folder.
  std::optional<Reservation> reservation_;
  std::string config_;
  bool resumes_ = false;
};

}  // namespace taskdict
