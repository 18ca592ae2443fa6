// Cauchy's kernel, k(x, x′) = 1 / (1 + ‖x − x′‖² / 2σ²). It is a mixture of Gaussians of all
// widths, so one σ serves dense and sparse regions alike.
#pragma once

#include "core/matrix.hpp"

namespace taskdict {

class Kernel {
 public:
  /// Keeps a reference to the landmarks.
  Kernel(const Matrix<float>& landmarks, double bandwidth);

  /// A row for each sample, and a column for each landmark.
  Matrix<double> rows(ConstView samples) const;

  /// How many samples to ask for at once, so that memory does not grow with their number.
  static constexpr Index batch = 2048;

 private:
  const Matrix<float>& landmarks_;
  std::vector<double> squared_norms_;
  double width_;  // 2σ²
};

}  // namespace taskdict
