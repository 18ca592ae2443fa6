#pragma once

#include "cli/shapes/inputs.hpp"
#include "protocols/shape_splits.hpp"

namespace taskdict {

/// The labelled shapes and the distractors that a config names, all read once.
class ShapeCollection {
 public:
  ShapeCollection(const Arguments& arguments, const JobConfig& config, Console& console);

  const ShapeFileSet& files() const { return files_; }
  bool has_meshes() const { return labelled_.has_meshes(); }
  /// The config's options with the scale fixed, which distractors have no say in. Throws InputError
  /// unless all descriptors will have one dimension.
  ShapeOptions settled_options(const JobConfig& config) const;

  /// The bad files that were left out, as objects with `file` and `error`.
  Json skipped() const;
  std::uint64_t fingerprint() const;

 private:
  Inputs labelled_;
  std::optional<Inputs> distractors_;
  ShapeFileSet files_;
};

}  // namespace taskdict
