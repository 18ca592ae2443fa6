#include "learn/predict/nearest.hpp"

#include "backend/cpu/cpu_backend.hpp"
#include "core/classes.hpp"
#include "core/error.hpp"
#include "core/row_partition.hpp"
#include "learn/dictionary/unsupervised.hpp"
#include "linalg/algebra.hpp"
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

using Members = std::vector<std::vector<Index>>;

template <class T>
Matrix<double> means_of(const Matrix<T>& samples, const Members& members,
                        const RowPartition& share) {
  Matrix<double> means(std::ssize(members), samples.cols());
  for (Index c = 0; c < means.rows(); ++c) {
    const Matrix<T> own = samples.select_rows(share.places_of(members[c]));
    std::ranges::copy(RowPartition(own.rows(), share.ranks()).pooled(column_means(own)),
                      means.row(c).begin());
  }
  return means;
}

// The centred predictions of the labels have, for class c, a mean near α(e_c − p), where p holds
// the classes' shares. A mean of few samples is mostly noise, so each is drawn towards that point
// by the share of its deviation that noise explains (James and Stein).
void shrink_towards_labels(const Matrix<float>& samples, const Members& members,
                           const RowPartition& share, Matrix<double>& means) {
  const Index classes = means.rows();
  const auto count = [&](Index c) { return static_cast<double>(members[c].size()); };
  const auto label = [&](Index c, Index j) { return (c == j ? 1 : 0) - count(j) / share.total(); };
  double along = 0;
  double length = 0;
  double scatter = 0;
  for (Index c = 0; c < classes; ++c) {
    for (const Index i : share.places_of(members[c]))
      scatter += squared_distance(samples.row(i).first(classes), means.row(c));
    for (Index j = 0; j < classes; ++j) {
      along += means(c, j) * label(c, j);
      length += label(c, j) * label(c, j);
    }
  }
  const double alpha = along / length;
  const double variance = share.sum(scatter) / std::max<Index>(share.total() - classes, 1);
  double signal = 0;
  for (Index c = 0; c < classes; ++c) {
    for (Index j = 0; j < classes; ++j)
      signal += std::pow(means(c, j) - alpha * label(c, j), 2) / classes;
    signal -= variance / count(c) / classes;
  }
  for (Index c = 0; c < classes; ++c) {
    const double kept = signal > 0 ? signal / (signal + variance / count(c)) : 0;
    for (Index j = 0; j < classes; ++j)
      means(c, j) = std::lerp(alpha * label(c, j), means(c, j), kept);
  }
}

// The coordinates of the real codes, scaled to fit the centred `points` of the binary ones.
Matrix<double> unrounded_points(const PrincipalAxes& axes, const Matrix<double>& points,
                                ConstView real_codes) {
  Matrix<double> real =
      axes.along(Matrix<float>(real_codes).cast<double>().transposed()).transposed();
  subtract_from_rows(real, column_means(real));
  const double factor =
      std::inner_product(real.data(), real.data() + real.size(), points.data(), 0.0) /
      (squared_norm(real.values()) + 1e-300);
  for (double& entry : real.values()) entry *= factor;
  return real;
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

LinearMap fit_clusters(const PrincipalAxes& axes, const Bits& codes, Index clusters,
                       Random random) {
  const Matrix<float> centres = cluster_centres(axes.coordinates<float>(codes), clusters, random);
  return axes.from_codes(nearest_centre(centres.cast<double>()));
}

// With a₀ as the origin, the reconstruction is Aᵀz.
LinearMap fit_class_means(const CodedSamples& coded, const TargetSet& targets) {
  const Members members = members_by_class(targets.classes());
  const RowPartition share(coded.samples.rows(), coded.ranks);
  Matrix<double> means = means_of(coded.samples, members, share);
  if (coded.predict_labels) shrink_towards_labels(coded.samples, members, share, means);
  for (Index c = 0; c < means.rows(); ++c) {
    for (Index j = 0; j < means.cols(); ++j) means(c, j) -= coded.offset(0, j);
  }
  LinearMap map = nearest_centre(means);
  map.weights = product_of(coded.atoms.cast<double>(), map.weights);
  return map;
}

LinearMap fit_discriminant(const PrincipalAxes& axes, const Bits& codes, const TargetSet& targets,
                           ConstView real_codes) {
  // Plain distances count for as much as this many samples of each class.
  constexpr double prior_samples = 40;
  const Members members = members_by_class(targets.classes());
  Matrix<double> points = axes.coordinates<double>(codes);
  Matrix<double> means = means_of(points, members, RowPartition(points.rows()));
  const Matrix<double> unrounded =
      real_codes.rows > 0 ? unrounded_points(axes, points, real_codes) : Matrix<double>();
  for (Index c = 0; c < means.rows(); ++c) {
    for (const Index i : members[c])
      std::ranges::transform(points.row(i), means.row(c), points.row(i).begin(), std::minus());
  }
  Matrix<double> scatter = product_of(points, points, {.a = Transpose::yes});
  const double spare = std::max<Index>(points.rows() - means.rows(), 1);
  const double ridge =
      prior_samples * means.rows() / spare * squared_norm(points.values()) / points.cols();
  for (Index j = 0; j < scatter.rows(); ++j) scatter(j, j) += ridge + 1e-6;

  if (unrounded.rows() > 0) means = means_of(unrounded, members, RowPartition(points.rows()));
  LinearMap map{means.transposed(), {1, means.rows()}};
  solve_in_place(scatter.view(), map.weights.view());
  for (Index c = 0; c < means.rows(); ++c) {
    for (Index j = 0; j < means.cols(); ++j)
      map.biases(0, c) -= means(c, j) * map.weights(j, c) / 2;
  }
  return axes.from_codes(std::move(map));
}

}  // namespace taskdict
