#pragma once

#include "io/file_lock.hpp"
#include "pipeline/files.hpp"
#include "pipeline/resuming.hpp"

namespace taskdict {

/// What training writes: MODEL, and MODEL.checkpoint until that is done. Every rank makes the same
/// calls, and rank 0 alone touches the files.
class ModelOutput {
 public:
  /// Call before the work. Throws InputError if either file would be replaced unasked, or another
  /// command is writing them.
  ModelOutput(Output output, const Run& run);

  /// Throws InputError if either file is one of these.
  void check_apart_from(std::span<const Path> inputs) const;

  /// Writes what `fit` returns, which every rank runs with rank 0's checkpoint. `data` is a
  /// `Fingerprint` of all that it learns from.
  void train(const JobConfig& config, std::uint64_t data,
             const std::function<StoredModel(const Run&)>& fit) const;

 private:
  void require_same(const StoredModel& model) const;

  Output output_;
  Run run_;
  std::optional<Reservation> reservation_;
  Path checkpoint_;  // Empty if none is kept.
  // Resuming found a model and no checkpoint. Only training again can tell if it is this model.
  bool confirms_ = false;
};

}  // namespace taskdict
