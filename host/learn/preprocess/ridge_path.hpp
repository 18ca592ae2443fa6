#pragma once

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

}  // namespace taskdict
