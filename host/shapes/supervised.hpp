#pragma once

#include <vector>

#include "contract/backend.hpp"
#include "core/checkpoint.hpp"
#include "core/progress.hpp"
#include "shapes/sampler.hpp"

namespace taskdict {

/// The state of a step's batch, before the step.
struct StepRecord {
  double loss = 0;       ///< The mean over all its triplets.
  double violating = 0;  ///< The share of them inside the margin.
};

struct SupervisedResult {
  Matrix<float> dictionary;
  std::vector<StepRecord> history;
};

/// Equation 9: lowers the triplet loss of the bags over the dictionary, from `initial`.
SupervisedResult learn_supervised(Backend& backend, const TrainingSet& set,
                                  const Matrix<float>& initial, const ShapeOptions& options,
                                  Random random, Progress& progress,
                                  Checkpoint& checkpoint = no_checkpoint());

}  // namespace taskdict
