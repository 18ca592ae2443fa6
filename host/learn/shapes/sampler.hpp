#pragma once

#include <span>
#include <vector>

#include "learn/shapes/options.hpp"
#include "learn/shapes/shape.hpp"

namespace taskdict {

/// Shapes with their classes, which are numbered from 0.
///
/// Several ranks each list all the shapes, with a `shape_elsewhere` for those that another holds.
/// They train together, and all get the model. If they hold consecutive shapes, in their order,
/// they follow the path of one rank up to rounding.
struct TrainingSet {
  std::vector<const DescriptorSet*> shapes;
  std::vector<int> labels;
};

/// Throws InputError unless the set holds a triplet.
void require_triplets(std::span<const int> labels);

/// The shapes of one batch, each cut down to a sample of its vertices.
struct Draw {
  std::vector<DescriptorSet> shapes;
  std::vector<int> labels;
};

/// All the shapes if they fit in a batch; otherwise several each of random classes, so that the
/// batch holds triplets.
Draw draw_batch(const TrainingSet& set, const TrainingOptions& options, Random random);

}  // namespace taskdict
