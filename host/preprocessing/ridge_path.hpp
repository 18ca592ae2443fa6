#pragma once

#include <vector>

#include "core/matrix.hpp"

namespace taskdict {

/// The leave-one-out outputs of a small kernel regression for any ridge, from one decomposition.
class RidgePath {
 public:
  /// `landmarks` are rows of `samples`, in rising order.
  RidgePath(const Matrix<float>& samples, const Matrix<double>& targets,
            std::span<const Index> landmarks, double bandwidth);

  Matrix<double> left_out(double ridge) const;

 private:
  void decompose_exactly(Matrix<double> kernel);
  void decompose(Matrix<double> rows, Matrix<double> among_landmarks);

  // The regression is linear in features Φ with orthogonal columns: ΦᵀΦ = Λ.
  Matrix<double> features_;
  std::vector<double> eigenvalues_;
  Matrix<double> targets_;
  Matrix<double> moments_;  // ΦᵀY
  // Both empty when every sample is a landmark.
  std::vector<Index> landmarks_;
  Matrix<double> basis_;  // T in Φ = KT.
};

}  // namespace taskdict
