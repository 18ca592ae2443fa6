#include "baselines/unsupervised.hpp"

#include <numbers>

#include "linalg/algebra.hpp"

namespace taskdict {

Matrix<float> first_directions(const Components& components, Index most) {
  return components.directions.select_rows(
      numbers_between(0, std::min(most, components.directions.rows())));
}

Hash random_hyperplanes(Index dimension, Index bits, Random random) {
  return {normal_matrix(bits, dimension, 1, random), {}};
}

Hash random_waves(Index dimension, Index bits, double gamma, Random random) {
  Hash hash{normal_matrix(bits, dimension, std::sqrt(gamma), random), {}};
  for (Index k = 0; k < bits; ++k) {
    hash.waves.push_back({random.uniform(0, 2 * std::numbers::pi), random.uniform(-1, 1)});
  }
  return hash;
}

// On an axis where the samples span a … b, mode m is cos(ω(u − a)) with ω = mπ / (b − a), and its
// eigenvalue rises with ω.
Hash spectral_hash(const Matrix<float>& samples, const Components& components, Index bits) {
  const Matrix<float> axes = first_directions(components, bits);
  const Matrix<float> along = product_of(axes, samples, {.b = Transpose::yes});
  std::vector<double> lows;
  std::vector<double> steps;
  for (Index j = 0; j < axes.rows(); ++j) {
    const auto [low, high] = std::ranges::minmax(along.row(j));
    lows.push_back(low);
    steps.push_back(std::numbers::pi / (high - low));
  }

  Hash hash{{bits, axes.cols()}, {}};
  std::vector<double> next = steps;
  for (Index k = 0; k < bits; ++k) {
    const Index j = std::ranges::min_element(next) - next.begin();
    const double omega = std::exchange(next[j], next[j] + steps[j]);
    for (Index d = 0; d < axes.cols(); ++d) {
      hash.directions(k, d) = static_cast<float>(omega * axes(j, d));
    }
    hash.waves.push_back({-omega * lows[j], 0});
  }
  return hash;
}

}  // namespace taskdict
