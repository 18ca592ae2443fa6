// The fast encoder: a few layers of ISTA whose weights are trained on the task.
//
// Without the imitation of exact codes, it fits the training shapes and loses on others.
#pragma once

#include "learn/shapes/model.hpp"

namespace taskdict {

/// The weights of the `Network` that takes `layers` steps of ISTA from zero.
Matrix<float> unrolled_ista(const Matrix<float>& dictionary, const CodingOptions& coding,
                            Index layers);

/// Gives the model a network. It starts as ISTA on the dictionary, learns to imitate the exact
/// codes, and then lowers the triplet loss. The rest of the model stays.
std::vector<StepRecord> learn_encoder(const TrainingSet& set, BagModel& model, Random random,
                                      const Run& run);

}  // namespace taskdict
