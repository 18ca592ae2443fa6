// Which shapes train, validate and test. A mesh and all its copies stay in one part.
#pragma once

#include "pipeline/config/config.hpp"
#include "pipeline/shapes/loading.hpp"

namespace taskdict {

struct ShapeFileSet {
  std::vector<ShapeRef> labelled;
  std::vector<ShapeRef> distractors;
  Index copies = 0;  ///< Shapes with the very contents of an earlier one.
};

/// The distractors close `test`, and `validation` unless that is empty.
struct ShapeSplit {
  std::vector<ShapeRef> train;
  std::vector<ShapeRef> validation;
  std::vector<ShapeRef> test;
};

/// Throws InputError if the split cannot train the config's methods, or test them.
ShapeSplit draw_shape_split(const ShapeFileSet& files, const JobConfig& config, Index number);

/// In a few sentences, for the console and the report.
std::string describe_protocol(const ShapeFileSet& files, const JobConfig& config);

}  // namespace taskdict
