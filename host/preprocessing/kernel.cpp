#include "preprocessing/kernel.hpp"

#include "core/algebra.hpp"
#include "core/parallel.hpp"
#include "core/vectors.hpp"

namespace taskdict {
namespace {

// ‖x‖² + ‖x′‖² − 2x·x′ has lost too many digits when it is below this share of ‖x‖².
constexpr double cancellation = 1e-2;

}  // namespace

Kernel::Kernel(const Matrix<float>& landmarks, double bandwidth)
    : landmarks_(landmarks), width_(2 * bandwidth * bandwidth) {
  for (Index j = 0; j < landmarks.rows(); ++j) {
    squared_norms_.push_back(squared_norm(landmarks.row(j)));
  }
}

Matrix<double> Kernel::rows(ConstView samples) const {
  Matrix<double> values(samples.rows, landmarks_.rows());
  parallel_blocks(samples.rows, 256, [&](Index first, Index count) {
    Matrix<float> products(count, landmarks_.rows());
    multiply_into(samples.slice(first, count), landmarks_.view(), {.b = Transpose::yes},
                  products.view());
    for (Index i = 0; i < count; ++i) {
      const std::span<const float> sample(samples.row(first + i), samples.cols);
      const double own = squared_norm(sample);
      for (Index j = 0; j < landmarks_.rows(); ++j) {
        double square = own + squared_norms_[j] - 2 * products(i, j);
        if (square < cancellation * own) square = squared_distance(sample, landmarks_.row(j));
        values(first + i, j) = width_ / (width_ + square);
      }
    }
  });
  return values;
}

}  // namespace taskdict
