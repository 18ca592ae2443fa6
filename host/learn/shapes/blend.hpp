// The supervised method with a learnt metric: which views of the shapes to weigh, and whether to
// train the dictionary at all, are settled on held-out training shapes.
#pragma once

#include "learn/shapes/model.hpp"

namespace taskdict {

/// The training shapes. Under several ranks, those that another holds are empty.
struct BlendSet {
  DescribedShapes shapes;
  std::span<const int> labels;
  std::span<const int> families;  ///< A mesh and its copies have one number.
  /// For the dictionary: the shapes that have descriptors for it, and their places in `shapes`.
  const TrainingSet& coded;
  std::span<const Index> coded_places;
};

/// The views that stand for the bag where nothing is coded: the blocks of ready vectors, if there
/// are any, and otherwise the second moments of the model's own kind of descriptor. The metric
/// weighs them equally and projects nothing.
ShapeMetric plain_views(DescribedShapes shapes, const ShapeOptions& options,
                        std::span<const Index> blocks, Communicator& ranks);

/// Goes on from the unsupervised model, which has a dictionary or plain views. `supervise` trains
/// that dictionary on all the shapes, and is called only if it is to be used.
TrainedBagModel learn_blend(const BlendSet& set, BagModel start,
                            const std::function<TrainedBagModel()>& supervise, Random random,
                            const Run& run);

}  // namespace taskdict
