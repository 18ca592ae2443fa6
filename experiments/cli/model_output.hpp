#pragma once

#include "cli/arguments.hpp"
#include "io/file_lock.hpp"
#include "runner/resuming.hpp"

namespace taskdict {

/// What `train` writes: MODEL, and MODEL.checkpoint until that is done. Every rank makes the same
/// calls, and rank 0 alone touches the files.
class ModelOutput {
 public:
  /// Call before the work. Throws InputError if either file would be replaced unasked, or another
  /// command is writing them.
  ModelOutput(const Arguments& arguments, Console& console);

  /// Writes what `fit` returns. `data` is a `Fingerprint` of all that it learns from. Every
  /// rank runs `fit`, with a `SharedCheckpoint`.
  void train(const JobConfig& config, std::uint64_t data, const Backend& backend,
             const std::function<StoredModel(Checkpoint&)>& fit) const;

 private:
  void require_same(const StoredModel& model) const;

  const Arguments& arguments_;
  Console& console_;
  std::optional<Reservation> reservation_;
  Path checkpoint_;  // Empty if none is kept.
  // --resume found a model and no checkpoint. Only training again can tell if it is this model.
  bool confirms_ = false;
};

}  // namespace taskdict
