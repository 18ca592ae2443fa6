// Leaving one sample out of a ridge regression whose weights are W = M⁻¹KᵀY, without a new fit.
#pragma once

#include <algorithm>
#include <span>

namespace taskdict {

/// What is needed of a sample with the kernel row k that is itself landmark j.
struct OwnLandmark {
  double variance = 0;              ///< (M⁻¹)ⱼⱼ
  double coupling = 0;              ///< (M⁻¹k)ⱼ
  std::span<const double> weights;  ///< Row j of W.
};

/// Turns the sample's output into that of the regression without its landmark, and returns its
/// leverage there. A new sample is no landmark either, and at the peak of a kernel that only the
/// other samples have weighted, the output would be wild.
inline double drop_landmark(std::span<double> output, double leverage, const OwnLandmark& own) {
  const double ratio = own.coupling / own.variance;
  for (std::size_t c = 0; c < output.size(); ++c) output[c] -= ratio * own.weights[c];
  return leverage - ratio * own.coupling;
}

/// Turns the sample's output f into (f − h·y) / (1 − h), that of the regression without its target.
/// The leverage is h = kᵀM⁻¹k.
inline void leave_out(std::span<double> output, std::span<const double> target, double leverage) {
  const double rest = std::max(1 - leverage, 1e-9);
  for (std::size_t c = 0; c < output.size(); ++c) {
    output[c] = (output[c] - leverage * target[c]) / rest;
  }
}

}  // namespace taskdict
