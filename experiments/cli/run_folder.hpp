#pragma once

#include "cli/results.hpp"
#include "config/config.hpp"

namespace taskdict {

/// What `run` writes. Each trial is stored as soon as it ends, and metrics.json last. An earlier
/// run's results stay until the first trial has succeeded.
class RunFolder {
 public:
  /// --out, or a new folder under runs/. Throws InputError if that would replace results unasked.
  RunFolder(const Arguments& arguments, const Config& config);

  /// Where to write a file of a trial: KIND/METHOD-splitN.EXTENSION.
  Path trial_file(const std::string& kind, const std::string& method, Index split,
                  const std::string& extension);

  /// Writes splits.json and metrics.json, which gets these `details` of the task.
  Outcome finish(const Backend& backend, const Json& splits, const Json& details,
                 const Results& results) const;

 private:
  std::vector<Path> earlier_results() const;

  const Arguments& arguments_;
  const Config& config_;
  Path path_;
  Stopwatch stopwatch_;
  bool has_started_ = false;
};

}  // namespace taskdict
