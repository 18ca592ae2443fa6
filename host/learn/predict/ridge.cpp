#include "learn/predict/ridge.hpp"

#include <limits>
#include <numeric>

#include "linalg/algebra.hpp"

namespace taskdict {
namespace {

// What the fit needs of the targets Y, which is not formed: it may have a thousand columns.
struct Moments {
  Matrix<double> means;     // ȳ: 1 × outputs
  Matrix<double> products;  // FᵀY: axes × outputs
};

Moments target_moments(const Axes& axes, const Bits& codes, const TargetSet& targets) {
  const bool scored = targets.kind == TargetKind::scores;
  const Index outputs = scored ? 1 : std::ssize(targets.names);
  Matrix<double> means(1, outputs);
  Matrix<double> sums(outputs, codes.cols());
  std::vector<double> ones(codes.cols());
  for (Index i = 0; i < codes.rows(); ++i) {
    const auto add = [&](Index output, double value) {
      means(0, output) += value;
      codes.for_each_one(i, [&](Index k) { sums(output, k) += value; });
    };
    if (scored) {
      add(0, targets.scores[i]);
    } else {
      for (const int label : targets.labels[i]) add(label, 1);
    }
    codes.for_each_one(i, [&](Index k) { ++ones[k]; });
  }
  for (Index c = 0; c < outputs; ++c) {
    means(0, c) /= codes.rows();
    for (Index k = 0; k < codes.cols(); ++k) sums(c, k) -= means(0, c) * ones[k];
  }
  return {std::move(means), axes.along(sums.transposed())};
}

// V = (FᵀF + λI)⁻¹ FᵀY
Matrix<double> ridge_weights(const Axes& axes, const Moments& moments, double regularisation) {
  Matrix<double> weights = moments.products;
  for (Index j = 0; j < weights.rows(); ++j) {
    for (double& weight : weights.row(j)) weight /= axes.scatters()[j] + regularisation;
  }
  return weights;
}

// Leaving a sample out divides its residual by 1 − h, with the leverage h = 1/N + fᵀ(FᵀF + λI)⁻¹f.
// In a large set, a few thousand samples stand for all: each is still left out of the whole set.
double best_ridge(const Axes& axes, const Bits& codes, const TargetSet& targets,
                  const Moments& moments, Random random) {
  constexpr Index most_judges = 4096;
  constexpr double weakest = 1.0 / 4096;
  std::vector<Index> judges(codes.rows());
  std::iota(judges.begin(), judges.end(), 0);
  random.shuffle(judges);
  judges.resize(std::min(codes.rows(), most_judges));
  const Matrix<double> coordinates = axes.coordinates<double>(codes.select_rows(judges));
  const Matrix<float> wanted = targets.select(judges).matrix();

  double best = 1;
  double least_error = std::numeric_limits<double>::infinity();
  // The scatters add up to N, so the strongest leaves little but the bias.
  // NOLINTNEXTLINE(bugprone-float-loop-counter): doubling is exact.
  for (double lambda = weakest; lambda <= 8.0 * codes.rows(); lambda *= 2) {
    const Matrix<double> fitted = product_of(coordinates, ridge_weights(axes, moments, lambda));
    double error = 0;
    for (Index i = 0; i < fitted.rows(); ++i) {
      double leverage = 1.0 / codes.rows();
      for (Index j = 0; j < coordinates.cols(); ++j) {
        leverage += coordinates(i, j) * coordinates(i, j) / (axes.scatters()[j] + lambda);
      }
      double squares = 0;
      for (Index c = 0; c < fitted.cols(); ++c) {
        const double residual = wanted(i, c) - moments.means(0, c) - fitted(i, c);
        squares += residual * residual;
      }
      error += squares / ((1 - leverage) * (1 - leverage));
    }
    if (error < least_error) {
      least_error = error;
      best = lambda;
    }
  }
  return best;
}

}  // namespace

LinearMap fit_ridge(const Axes& axes, const Bits& codes, const TargetSet& targets,
                    double regularisation, Random random) {
  const Moments moments = target_moments(axes, codes, targets);
  if (regularisation == 0) regularisation = best_ridge(axes, codes, targets, moments, random);
  return axes.from_codes({ridge_weights(axes, moments, regularisation), moments.means});
}

}  // namespace taskdict
