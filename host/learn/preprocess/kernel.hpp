// Cauchy's kernel, k(x, x′) = 1 / (1 + ‖x − x′‖² / 2σ²). It is a mixture of Gaussians of all
// widths, so one σ serves dense and sparse regions alike.
#pragma once

#include <functional>

#include "backend/host_operands.hpp"

namespace taskdict {

/// Between all pairs of the points.
Matrix<double> kernel_matrix(const Matrix<float>& points, double bandwidth);

/// Between landmarks and any number of samples, in float32 on a back end.
///
/// A landmark's values lie near a level cⱼ, and the weights that multiply them cancel. So the
/// levels are kept apart, which saves the sums a digit or two.
class CauchyKernel {
 public:
  /// Keeps references to both.
  CauchyKernel(Backend& backend, const Matrix<float>& landmarks, double bandwidth);

  /// c: m × 1
  const Matrix<double>& levels() const { return levels_; }

  /// Runs task(first, K − c) on one batch after another. K has a column for each of its samples.
  void for_each_batch(ConstView samples,
                      const std::function<void(Index, const Matrix<float>&)>& task) const;

 private:
  Backend& backend_;
  const Matrix<float>& landmarks_;
  DeviceInput on_device_;
  std::vector<double> squared_norms_;
  double width_;  // 2σ²
  Matrix<double> levels_;
};

}  // namespace taskdict
