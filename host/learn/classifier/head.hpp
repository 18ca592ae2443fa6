// Linear heads and their losses: the softmax loss for classes, a logistic loss for each label of a
// set, and half the squared error for a score. A head has a column for each output, and a row for
// each input and then one of biases.
#pragma once

#include <cmath>

#include "core/run.hpp"
#include "core/targets.hpp"

namespace taskdict {

inline Index output_count(const TargetSet& targets) {
  return targets.kind == TargetKind::scores ? 1 : std::ssize(targets.names);
}

/// inputs · W + b
Matrix<float> head_outputs(ConstView inputs, const Matrix<float>& head);
/// From a loss's slopes in those outputs, its gradient in the head.
Matrix<float> head_gradient(ConstView inputs, const Matrix<float>& slopes);

/// A softmax, or a sigmoid of each. Scores stay as they are.
void apply_link(TargetKind kind, std::span<float> outputs);

/// Sums over samples.
struct HeadLoss {
  double plain = 0;
  double smoothed = 0;  ///< With that share of each label spread evenly.
};

/// Replaces the outputs of the samples by the slopes of the smoothed loss in them.
HeadLoss to_slopes(Matrix<float>& outputs, const TargetSet& targets, double smoothing);

/// Logistic or ridge regression: lowers Σ loss + ½ Σⱼ ridges[j] · ‖Wⱼ‖² by L-BFGS, from `head`.
/// Each rank gives its share of the samples.
void fit_linear_head(const Matrix<float>& inputs, const TargetSet& targets,
                     std::span<const double> ridges, Matrix<float>& head, const Run& run);

/// The outputs a · (those from the code) + b · (those from the features), and their mean loss.
struct HeadMixture {
  double of_code = 1;
  double of_features = 0;
  double loss = HUGE_VAL;
};

/// The best one for samples that neither head was fitted to, which also calibrates probabilities.
/// A matrix with no rows gets no weight. Otherwise the code gets at least a tenth.
HeadMixture best_mixture(const Matrix<float>& from_code, const Matrix<float>& from_features,
                         const TargetSet& targets);

}  // namespace taskdict
