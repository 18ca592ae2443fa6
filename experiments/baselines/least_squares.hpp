#pragma once

#include "learn/preprocess/principal.hpp"

namespace taskdict {

/// Ridge regression from centred samples X, in their principal coordinates U = XVᵀ. There UᵀU is
/// diagonal, so one decomposition serves every target and every ridge. A ridge is given in mean
/// eigenvalues of XᵀX.
class LeastSquares {
 public:
  explicit LeastSquares(const Matrix<float>& samples);

  /// V, with the variances.
  const Components& components() const { return components_; }
  /// U
  const Matrix<float>& coordinates() const { return coordinates_; }
  /// ρ
  double penalty(double ridge) const;

  /// (UᵀU + ρI)⁻¹UᵀY
  Matrix<float> weights(const Matrix<float>& targets, double ridge) const;
  /// Each sample's outputs from a fit to the other rows of U and Y.
  Matrix<float> left_out(const Matrix<float>& targets, double ridge) const;
  /// For each column of weights on U, a row of weights on X with the same outputs.
  Matrix<float> directions(const Matrix<float>& weights) const;

 private:
  Components components_;
  Matrix<float> coordinates_;
};

}  // namespace taskdict
