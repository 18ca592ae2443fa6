#pragma once

#include "learn/shapes/model.hpp"

namespace taskdict {

/// Equation 9: lowers the triplet loss of the bags over the model's dictionary, and over the
/// filters and weights that its options ask for.
std::vector<StepRecord> learn_supervised(const TrainingSet& set, BagModel& model, Random random,
                                         const Run& run);

}  // namespace taskdict
