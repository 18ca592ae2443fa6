#include "learn/predict/class_means.hpp"

#include "core/classes.hpp"
#include "core/row_partition.hpp"
#include "learn/predict/nearest.hpp"
#include "linalg/algebra.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {
namespace {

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

}  // namespace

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

LinearMap fit_discriminant(const Axes& axes, const Bits& codes, const TargetSet& targets) {
  // Plain distances count for as much as this many samples of each class.
  constexpr double prior_samples = 40;
  const Members members = members_by_class(targets.classes());
  Matrix<double> points = axes.coordinates<double>(codes);
  const Matrix<double> means = means_of(points, members, RowPartition(points.rows()));
  for (Index c = 0; c < means.rows(); ++c) {
    for (const Index i : members[c])
      std::ranges::transform(points.row(i), means.row(c), points.row(i).begin(), std::minus());
  }
  Matrix<double> scatter = product_of(points, points, {.a = Transpose::yes});
  const double spare = std::max<Index>(points.rows() - means.rows(), 1);
  const double ridge =
      prior_samples * means.rows() / spare * squared_norm(points.values()) / points.cols();
  for (Index j = 0; j < scatter.rows(); ++j) scatter(j, j) += ridge + 1e-6;

  LinearMap map{means.transposed(), {1, means.rows()}};
  solve_in_place(scatter.view(), map.weights.view());
  for (Index c = 0; c < means.rows(); ++c) {
    for (Index j = 0; j < means.cols(); ++j)
      map.biases(0, c) -= means(c, j) * map.weights(j, c) / 2;
  }
  return axes.from_codes(std::move(map));
}

}  // namespace taskdict
