// Choosing an embedding's settings, by leave-one-out outputs on a small copy of the problem.
#pragma once

#include <optional>

#include "core/random.hpp"
#include "core/targets.hpp"
#include "learn/preprocess/options.hpp"
#include "learn/preprocess/regression.hpp"
#include "linalg/eigenpairs.hpp"
#include "taskdict/matrix.hpp"

namespace taskdict {

/// The leave-one-out error of a small, exact kernel regression for any ridge, from one
/// decomposition K = QΛQᵀ.
class RidgePath {
 public:
  RidgePath(const Matrix<float>& samples, const Matrix<double>& targets, double bandwidth);

  /// The mean over the samples of ‖y − f(x)‖², with f fitted to the others.
  double error(double ridge) const;

 private:
  Eigenpairs kernel_;
  Matrix<double> rotated_targets_;  // QᵀY
};

/// Keeps whichever of the two `options` gives. The samples are centred, and `targets` are those of
/// all ranks.
Smoothing choose_smoothing(const Matrix<float>& samples, const TargetSet& targets,
                           const EmbeddingOptions& options, Random random,
                           Communicator& ranks = alone());

/// The rows of that small problem, over all ranks. `firsts` is from `first_copies`: among copies,
/// the most flexible regression would seem the best.
std::vector<Index> draw_distinct_trial(const TargetSet& targets, std::span<const Index> firsts,
                                       Random random);

/// The kernel Σ growthᵈ⁻¹ Kᵈ, over the parts Kᵈ that the terms of degree d give.
struct PolynomialSmoothing {
  double growth = 1;
  double ridge = 0;        ///< For all the samples.
  double trial_ridge = 0;  ///< For those of the trial,
  Matrix<double> kernel;   ///< between which this is the kernel.
};

/// `terms` has a row for each, in the order of their `degrees`, and a column for each sample of the
/// trial, which stands for so many `samples`. A `ridge` above 0 is kept.
PolynomialSmoothing choose_growth(const Matrix<float>& terms, std::span<const int> degrees,
                                  const TargetSet& targets, Index samples, double ridge);

/// The share of the variance that the `features` get beside the regression's outputs. Each quarter
/// of the classes is held out in turn, and the share is judged by retrieval among the other classes
/// and among those. Empty if the classes are too few for that.
std::optional<double> choose_feature_share(const PolynomialSmoothing& smoothing,
                                           const Matrix<float>& features, const TargetSet& targets);

/// At most `most` of the numbers 0 … count − 1, in rising order.
std::vector<Index> draw_subset(Index count, Index most, Random random);

}  // namespace taskdict
