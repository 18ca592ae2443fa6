#include "learn/predict/nearest.hpp"

#include "backend/cpu/cpu_backend.hpp"
#include "core/error.hpp"
#include "learn/dictionary/unsupervised.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {
namespace {

Clusters settled_clusters(Backend& backend, const Matrix<float>& points, Index count,
                          Random random) {
  constexpr Index most_rounds = 20;
  constexpr Index iterations_a_round = 5;
  constexpr double least_gain = 1e-3;

  Clusters clusters{spread_seeds(points, count, random)};
  for (Index round = 0; round < most_rounds; ++round) {
    const double before = clusters.radius;
    clusters = k_means(points, std::move(clusters.centres), iterations_a_round,
                       random.fork("round", round), {backend});
    if (round > 0 && clusters.radius >= (1 - least_gain) * before) break;
  }
  return clusters;
}

}  // namespace

LinearMap nearest_centre(const Matrix<double>& centres) {
  LinearMap map{centres.transposed(), {1, centres.rows()}};
  for (Index c = 0; c < centres.rows(); ++c) map.biases(0, c) = -squared_norm(centres.row(c)) / 2;
  return map;
}

Matrix<float> cluster_centres(const Matrix<float>& points, Index clusters, Random random) {
  constexpr Index restarts = 10;
  if (clusters > points.rows()) {
    throw input_error("classifier.clusters: {} is more than the number of training samples, {}",
                      clusters, points.rows());
  }
  const std::unique_ptr<Backend> backend = make_cpu_backend();
  Clusters best;
  for (Index restart = 0; restart < restarts; ++restart) {
    Clusters found = settled_clusters(*backend, points, clusters, random.fork("restart", restart));
    if (restart == 0 || found.radius < best.radius) best = std::move(found);
  }
  return std::move(best.centres);
}

LinearMap fit_clusters(const Axes& axes, const Bits& codes, Index clusters, Random random) {
  const Matrix<float> centres = cluster_centres(axes.coordinates<float>(codes), clusters, random);
  return axes.from_codes(nearest_centre(centres.cast<double>()));
}

}  // namespace taskdict
