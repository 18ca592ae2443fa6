// Regression and classifiers on the features themselves, with no binary code.
#pragma once

#include "core/targets.hpp"
#include "learn/preprocess/principal.hpp"

namespace taskdict {

/// Ridge regression from centred samples X, in their principal coordinates U = XVᵀ. There UᵀU is
/// diagonal, so one decomposition serves every target and every ridge. A ridge is given in mean
/// eigenvalues of XᵀX.
class LeastSquares {
 public:
  explicit LeastSquares(const Matrix<float>& samples);

  /// V, components × dimensions, with the variances.
  const Components& components() const { return components_; }
  /// U, samples × components.
  const Matrix<float>& coordinates() const { return coordinates_; }
  /// ρ
  double penalty(double ridge) const;

  /// (UᵀU + ρI)⁻¹UᵀY, for Y of samples × outputs.
  Matrix<float> weights(ConstView targets, double ridge) const;
  /// Each sample's outputs from a fit to the other rows of U and Y.
  Matrix<float> left_out(ConstView targets, double ridge) const;
  /// For each column of weights on U, a row of weights on X with the same outputs.
  Matrix<float> directions(ConstView weights) const;

 private:
  Components components_;
  Matrix<float> coordinates_;
};

/// The output for name c is bᶜ + wᶜ · x.
struct RealClassifier {
  TargetKind kind = TargetKind::classes;
  std::vector<std::string> names;
  Matrix<float> directions;  ///< Names × dimensions: a row w for each.
  std::vector<double> biases;
};

/// One SVM a label, against the rest: minimises Σ max(0, 1 − y(b + w · x))² + ρ‖w‖² with y = ±1.
/// It stops when a step changes the outputs by less than `tolerance`, as a root mean square.
RealClassifier fit_real_svm(const LeastSquares& samples, const TargetSet& targets, double ridge,
                            double tolerance);

/// Names the nearest centre of the tightest of several k-means clusterings.
RealClassifier fit_real_clusters(const Matrix<float>& samples, Index clusters, Random random);

/// The name with the largest output; for label sets, all whose output is above 0 if there are any.
TargetSet classify(const RealClassifier& classifier, ConstView samples);

}  // namespace taskdict
