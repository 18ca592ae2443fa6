// The experiment of Litman et al.: train on a few shapes of each class, and let the others query
// each other.
#pragma once

#include "config/config.hpp"
#include "evaluation/retrieval.hpp"
#include "evaluation/splits.hpp"
#include "shapes/model.hpp"

namespace taskdict {

/// The config's splits. Throws InputError if they cannot train its methods or test them.
std::vector<Split> plan_splits(std::span<const int> labels, const Config& config);

/// One method on one split.
struct Trial {
  TrainedShapeModel trained;
  Matrix<double> bags;  ///< Of the test shapes, in the split's order.
  RetrievalScores scores;
  double train_seconds = 0;
  double encode_seconds = 0;
};

Trial run_trial(Backend& backend, const TrainingSet& collection, const Split& split,
                const ShapeOptions& options, Random random, Progress& progress);

}  // namespace taskdict
