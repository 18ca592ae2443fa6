// Choosing the bandwidth and the ridge, by leave-one-out outputs on a small copy of the problem.
#pragma once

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

/// At most `most` of the numbers 0 … count − 1, in rising order.
std::vector<Index> draw_subset(Index count, Index most, Random random);

}  // namespace taskdict
