#include "preprocessing/selection.hpp"

#include <limits>
#include <numeric>

#include "core/algebra.hpp"
#include "core/parallel.hpp"
#include "core/vectors.hpp"
#include "geometry/dense.hpp"
#include "preprocessing/kernel.hpp"

namespace taskdict {
namespace {

constexpr Index trial_samples = 1000;

struct Trial {
  Smoothing smoothing;
  double error = std::numeric_limits<double>::infinity();
};

// One decomposition K = QΛQᵀ serves all ridges: M⁻¹ = Q(Λ + ridge · I)⁻¹Qᵀ, and the residual of
// sample i, left out, is (M⁻¹Y)ᵢ / (M⁻¹)ᵢᵢ.
Trial best_ridge(const Matrix<float>& samples, const Matrix<double>& targets, double bandwidth,
                 std::span<const double> ridges) {
  const Index count = samples.rows();
  const auto [values, vectors] = dense_eigenpairs(Kernel(samples, bandwidth).rows(samples.view()));
  const Matrix<double> rotated = product_of(vectors, targets);
  Trial best{{bandwidth, ridges.front()}};
  for (const double ridge : ridges) {
    Matrix<double> shrunk = rotated;
    std::vector<double> diagonal(count);
    for (Index k = 0; k < count; ++k) {
      const double inverse = 1 / (std::max(values[k], 0.0) + ridge);
      for (double& entry : shrunk.row(k)) entry *= inverse;
      for (Index i = 0; i < count; ++i) diagonal[i] += inverse * vectors(k, i) * vectors(k, i);
    }
    const Matrix<double> weights = product_of(vectors, shrunk, {.a = Transpose::yes});
    double error = 0;
    for (Index i = 0; i < count; ++i) {
      error += squared_norm(weights.row(i)) / (diagonal[i] * diagonal[i]);
    }
    if (error < best.error) best = {{bandwidth, ridge}, error};
  }
  return best;
}

}  // namespace

Smoothing choose_smoothing(const Matrix<float>& samples, const Matrix<double>& targets,
                           Smoothing given, Random random) {
  if (given.bandwidth > 0 && given.ridge > 0) return given;
  std::vector<double> bandwidths{0.2, 0.35, 0.5, 0.7, 1, 2};
  std::vector<double> ridges{0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10};
  if (given.bandwidth > 0) bandwidths = {given.bandwidth};
  if (given.ridge > 0) ridges = {given.ridge};

  const std::vector<Index> subset = draw_subset(samples.rows(), trial_samples, random);
  const Matrix<float> few = samples.select_rows(subset);
  const Matrix<double> their_targets = targets.select_rows(subset);
  std::vector<Trial> trials(bandwidths.size());
  parallel_for(std::ssize(trials),
               [&](Index t) { trials[t] = best_ridge(few, their_targets, bandwidths[t], ridges); });
  return std::ranges::min(trials, {}, &Trial::error).smoothing;
}

std::vector<Index> draw_subset(Index count, Index most, Random random) {
  std::vector<Index> subset(count);
  std::iota(subset.begin(), subset.end(), 0);
  random.shuffle(subset);
  subset.resize(std::min(count, most));
  std::ranges::sort(subset);
  return subset;
}

}  // namespace taskdict
