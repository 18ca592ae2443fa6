#pragma once

#include "pipeline/config/config.hpp"
#include "pipeline/shapes/inputs.hpp"
#include "protocols/shape_splits.hpp"

namespace taskdict {

/// The labelled shapes and the distractors that a config names in a data folder, all read once.
class ShapeCollection {
 public:
  ShapeCollection(const Path& folder, const JobConfig& config, const ReadOptions& reading,
                  const Run& run);

  const ShapeFileSet& files() const { return files_; }
  /// With the scale and the kind of descriptor fixed, which distractors have no say in. Throws
  /// InputError unless all descriptors will have one dimension.
  JobConfig settled(JobConfig config) const;

  /// Those of `run.methods` that have a meaning for these shapes.
  std::vector<RetrievalMethod> methods(const JobConfig& config) const;
  /// It computes all that they need.
  ShapeLoader loader(const JobConfig& config, const Path& cache) const;
  /// Those that given descriptors state.
  Words file_settings() const;
  std::vector<SkippedFile> skipped() const;
  std::uint64_t fingerprint() const;

 private:
  ShapeInputs labelled_;
  ShapeInputs distractors_;
  ShapeFileSet files_;
};

}  // namespace taskdict
