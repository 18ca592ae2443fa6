// Classifiers of the features themselves, with no binary code.
#pragma once

#include "baselines/least_squares.hpp"
#include "core/targets.hpp"

namespace taskdict {

/// The output for name c is bᶜ + wᶜ · x.
struct RealClassifier {
  TargetKind kind = TargetKind::classes;
  std::vector<std::string> names;
  Matrix<float> directions;  ///< A row w for each name.
  std::vector<double> biases;
};

/// One SVM a label, against the rest: minimises Σ max(0, 1 − y(b + w · x))² + ρ‖w‖² with y = ±1.
/// It stops when a step changes the outputs by less than `tolerance`, as a root mean square.
RealClassifier fit_real_svm(const LeastSquares& samples, const TargetSet& targets, double ridge,
                            double tolerance);

/// Names the nearest centre of the tightest of several k-means clusterings.
RealClassifier fit_real_clusters(const Matrix<float>& samples, Index clusters, Random random);

/// The name with the largest output; for label sets, all whose output is above 0 if there are any.
TargetSet classify(const RealClassifier& classifier, const Matrix<float>& samples);

}  // namespace taskdict
