#pragma once

#include <set>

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
  /// Whether this rank has read the shape, or the one that it is a transformed copy of.
  bool holds(const ShapeRef& shape) const {
    return held_.contains({shape.path, shape.copy_of ? shape.copy_of->name : shape.name});
  }
  /// What stands for a shape that another rank holds.
  DescribedShape elsewhere(const JobConfig& config) const {
    return {shape_elsewhere(labelled_.dimension(settled(config).shapes))};
  }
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
  std::set<std::pair<Path, std::string>> held_;  // By path and name.
};

}  // namespace taskdict
