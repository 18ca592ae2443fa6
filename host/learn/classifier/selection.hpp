// From labelled features to a classifier model. Samples that are held out of training choose the
// ridge of the linear part, λ, and the weights of the two parts. All samples then train the model.
#pragma once

#include "io/dataset/feature_set.hpp"
#include "learn/classifier/model.hpp"

namespace taskdict {

struct TrainedClassifier {
  ClassifierModel model;
  /// Of each epoch. A linear model has one, which is its loss in the end.
  std::vector<double> losses = {};
  double epoch_seconds = 0;  ///< The mean of the last training.
  double code_weight = 0;    ///< The code's part of the outputs' weight, from 0 to 1.
};

/// Learns from the `training` rows, which ascend. The `unlabelled` features join them in the
/// unsupervised start. Each rank holds its share of both.
TrainedClassifier train_classifier_model(const FeatureRows& set, std::span<const Index> training,
                                         ConstView unlabelled, const ClassifierOptions& options,
                                         Random random, const Run& run);

/// The linear part alone: logistic regression, or for scores ridge regression.
TrainedClassifier train_linear_model(const FeatureRows& set, std::span<const Index> training,
                                     const ClassifierOptions& options, Random random,
                                     const Run& run);

}  // namespace taskdict
