#pragma once

#include <optional>

#include "engine/findings.hpp"

namespace taskdict {

/// What `run` writes. Each trial is stored as soon as it ends, and metrics.json last. An earlier
/// run's results stay until the first trial has succeeded.
class ResultFolder {
 public:
  /// --out, or a new folder under runs/. Throws InputError if that would replace results unasked,
  /// or resume those of another config.
  ResultFolder(const Arguments& arguments, const Config& config);

  const Path& path() const { return path_; }
  /// KIND/NAME.EXTENSION, where the name is a trial's.
  Path file(const std::string& kind, const std::string& name, const std::string& extension) const;

  /// With --resume, what an earlier run kept of a trial. Throws InputError if that was on other
  /// data or by another version of the program.
  std::optional<Record> recall(const std::string& name, std::uint64_t data) const;
  /// Writes a trial's files, and then its record.
  void store(const std::string& name, std::uint64_t data, const Record& record,
             std::span<const Trial::File> files);

  /// `splits` has those of each setting.
  void finish(std::span<const Json> splits, const report::Document& document,
              const Json& metrics) const;

 private:
  std::vector<Path> earlier_results() const;

  Path path_;
  std::string config_;
  bool resumes_;
  bool has_started_ = false;
};

}  // namespace taskdict
