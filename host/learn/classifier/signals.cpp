#include "learn/classifier/signals.hpp"

#include <cmath>

#include "backend/cpu/simd.hpp"
#include "linalg/algebra.hpp"

namespace taskdict {
namespace {

void scale_signal(std::span<float> signal) {
  float norm = 0;
  cpu::simd().normalise({signal.data(), 1, std::ssize(signal)}, &norm);
}

// Halved, so that no difference overflows.
void centre_image(std::span<float> pixels) {
  const double sum = std::reduce(pixels.begin(), pixels.end(), 0.0, std::plus<double>());
  const auto half_mean = static_cast<float>(sum / static_cast<double>(pixels.size()) / 2);
  for (float& pixel : pixels) pixel = pixel / 2 - half_mean;
}

}  // namespace

Index signal_dimension(Index features, const Counts& image) {
  return image.empty() && features < 64 ? features + 1 : features;
}

Matrix<float> centred_rows(ConstView features, const Centring& centring) {
  Matrix<float> centred(features);
  centre(centred, centring.mean, centring.spread);
  return centred;
}

Matrix<float> signals_of(ConstView features, const Centring& centring, const Counts& image) {
  Matrix<float> signals =
      image.empty() ? centred_rows(features, centring) : Matrix<float>(features);
  if (signal_dimension(features.cols, image) > features.cols) {
    const auto constant = static_cast<float>(std::min(1.0, 2 / std::sqrt(features.cols)));
    signals = side_by_side(signals, {features.rows, 1, std::vector(features.rows, constant)});
  }
  parallel_blocks(signals.rows(), 512, [&](Index first, Index count) {
    for (Index i = first; i < first + count; ++i) {
      if (!image.empty()) centre_image(signals.row(i));
      scale_signal(signals.row(i));
    }
  });
  return signals;
}

void shift_signal(std::span<const float> signal, const Counts& image, int down, int right,
                  std::span<float> shifted) {
  const Index height = image[0];
  const Index line = std::ssize(signal) / height;
  const Index moved = std::min(std::abs(right) * (line / image[1]), line);
  for (Index y = 0; y < height; ++y) {
    const float* source = &signal[std::clamp<Index>(y - down, 0, height - 1) * line];
    float* target = &shifted[y * line];
    std::copy_n(source, line, target);
    std::copy_n(source + (right < 0 ? moved : 0), line - moved, target + (right > 0 ? moved : 0));
  }
  centre_image(shifted);
  scale_signal(shifted);
}

Counts find_image_shape(const Matrix<float>& features, const RowPartition& share) {
  const Index q = features.cols();
  const Index side = std::llround(std::sqrt(q));
  if (side < 6 || side * side != q) return {};
  const std::vector<double> means = share.pooled(column_means(features));
  const auto covariance = [&](Index lag) {
    double sum = 0;
    for (Index i = 0; i < features.rows(); ++i) {
      for (Index j = lag; j < q; ++j)
        sum += (features(i, j) - means[j]) * (features(i, j - lag) - means[j - lag]);
    }
    return share.sum(sum);
  };
  const double variance = covariance(0);
  const double vertical = covariance(side);
  const bool are_pictures = std::min(covariance(1), vertical) > 0.25 * variance &&
                            vertical - covariance(side / 2) > 0.15 * variance;
  return are_pictures ? Counts{side, side} : Counts();
}

}  // namespace taskdict
