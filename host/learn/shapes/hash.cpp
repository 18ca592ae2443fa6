#include "learn/shapes/hash.hpp"

#include "core/classes.hpp"
#include "core/error.hpp"
#include "learn/attributes/binary_encoder.hpp"
#include "learn/preprocess/principal.hpp"
#include "linalg/algebra.hpp"
#include "linalg/eigenpairs.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {
namespace {

// There are often fewer training shapes than bits, and a dictionary of those few bags would repeat
// the same splits. So `learn_hash` works on a cloud that is drawn around them.

constexpr Index most_directions = 64;
constexpr Index least_jittered = 768;
constexpr Index jittered_per_novel = 3;
// The ridges of the two whitenings, in mean eigenvalues.
constexpr double within_ridge = 0.3;
constexpr double total_ridge = 5;
// ρ / NK. It keeps the atoms short. Long ones would cancel each other to fit a bag closely, and
// near bags would get unlike codes.
constexpr double ridge_per_bit = 0.01;

Matrix<double> gaussian_rows(Index rows, Index cols, double deviation, Random& random) {
  Matrix<double> drawn(rows, cols);
  for (double& entry : drawn.values()) entry = deviation * random.normal();
  return drawn;
}

// Of the entries of centred rows, which is also the mean eigenvalue of their covariance.
double mean_variance(const Matrix<double>& rows) {
  return squared_norm(rows.values()) / static_cast<double>(rows.size());
}

// (C + shift·I)^exponent, for the covariance C of centred rows.
Matrix<double> covariance_power(const Matrix<double>& rows, double shift, double exponent) {
  const Eigenpairs pairs = dense_eigenpairs(product_of(rows, rows, {.a = Transpose::yes}));
  Matrix<double> scaled = pairs.vectors;
  for (Index k = 0; k < scaled.rows(); ++k) {
    const double variance = std::max(pairs.values[k], 0.0) / static_cast<double>(rows.rows());
    for (double& entry : scaled.row(k)) entry *= std::pow(variance + shift, exponent);
  }
  return product_of(pairs.vectors, scaled, {.a = Transpose::yes});
}

Matrix<double> less_class_means(Matrix<double> rows, std::span<const int> labels) {
  for (const std::vector<Index>& members : members_by_class(labels)) {
    const std::vector<double> mean = column_means(rows.select_rows(members));
    for (const Index i : members) {
      for (Index j = 0; j < rows.cols(); ++j) rows(i, j) -= mean[j];
    }
  }
  return rows;
}

// Faint random rows supply the directions that a few bags do not span, and that new ones will take.
Matrix<double> leading_directions(const Matrix<double>& centred, Random random) {
  const double faint = 1e-3 * std::sqrt(mean_variance(centred));
  const Matrix<double> filled =
      stacked(centred, gaussian_rows(most_directions, centred.cols(), faint, random));
  return principal_components(filled.cast<float>(), most_directions).directions.cast<double>();
}

// P whitens the scatter within classes, which discounts what poses change, in unseen classes too.
// It then damps the strongest directions that are left, or they would take all the bits.
Matrix<double> fit_hash_projection(const Matrix<double>& centred, std::span<const int> labels,
                                   Random random) {
  Matrix<double> projection = leading_directions(centred, random);
  const auto projected = [&] { return product_of(centred, projection, {.b = Transpose::yes}); };

  const Matrix<double> within = less_class_means(projected(), labels);
  const double floor = 1e-6 * mean_variance(projected());  // Classes of one shape have no scatter.
  projection = product_of(
      covariance_power(within, within_ridge * mean_variance(within) + floor, -0.5), projection);

  const Matrix<double> total = projected();
  return product_of(covariance_power(total, total_ridge * mean_variance(total), -0.5), projection);
}

// Jittered points are the given ones, each moved by a draw from the scatter within classes. Novel
// ones stand for unseen classes: half their variance is like the points', and half is isotropic.
Matrix<float> draw_cloud(const Matrix<double>& points, std::span<const int> labels, Random random) {
  const auto draw_like = [&](const Matrix<double>& rows, double shift, Index count) {
    return product_of(gaussian_rows(count, rows.cols(), 1, random),
                      covariance_power(rows, shift, 0.5));
  };
  const Index count = points.rows() * block_count(least_jittered, points.rows());
  Matrix<double> jittered = draw_like(less_class_means(points, labels), 0, count);
  for (Index i = 0; i < count; ++i) {
    for (Index j = 0; j < points.cols(); ++j) jittered(i, j) += points(i % points.rows(), j);
  }
  Matrix<double> cloud =
      stacked(jittered, draw_like(points, mean_variance(points), count / jittered_per_novel));
  for (Index i = 0; i < cloud.rows(); ++i) scale_to_unit_norm(cloud.row(i));
  return cloud.cast<float>();
}

}  // namespace

Bits hash_bags(Backend& backend, const ShapeHash& hash, Matrix<float> bags) {
  subtract_from_rows(bags, {hash.mean.values().begin(), hash.mean.values().end()});
  Matrix<float> directions = product_of(bags, hash.projection, {.b = Transpose::yes});
  for (Index i = 0; i < directions.rows(); ++i) scale_to_unit_norm(directions.row(i));
  return encode_samples(backend, {{hash.atoms, hash.offset}, hash.usage, hash.ridge}, directions);
}

ShapeHash learn_hash(Matrix<float> bags, std::span<const int> labels, Index bits, Random random,
                     const Run& run) {
  const std::vector<double> mean = column_means(bags);
  subtract_from_rows(bags, mean);
  const Matrix<double> centred = bags.cast<double>();
  if (mean_variance(centred) == 0) {
    throw input_error("hash.bits: all training shapes have the same bag, so no bit can part them");
  }
  const Matrix<double> projection = fit_hash_projection(centred, labels, random.fork("directions"));

  Matrix<float> cloud = draw_cloud(product_of(centred, projection, {.b = Transpose::yes}), labels,
                                   random.fork("cloud"));
  const std::vector<double> centre = column_means(cloud);
  subtract_from_rows(cloud, centre);
  const ObjectiveOptions objective = {.lambda = 0,
                                      .ridge = ridge_per_bit * static_cast<double>(bits),
                                      .min_atoms = bits,
                                      .max_atoms = bits};
  auto [dictionary, usage, ridge, class_offsets] = make_encoder(
      learn_dictionary(cloud, {}, nullptr, objective, random.fork("dictionary"), run.local()));
  for (Index j = 0; j < cloud.cols(); ++j) dictionary.offset(0, j) += static_cast<float>(centre[j]);

  return {.mean = Matrix<double>(1, bags.cols(), mean).cast<float>(),
          .projection = projection.cast<float>(),
          .atoms = std::move(dictionary.atoms),
          .offset = std::move(dictionary.offset),
          .usage = std::move(usage),
          .ridge = ridge};
}

void store_hash(const ShapeHash& hash, StoredModel& stored) {
  if (hash.bits() == 0) return;
  stored.facts.emplace_back("hash_rounding_ridge", hash.ridge);
  stored.arrays.insert({{"hash_mean", hash.mean},
                        {"hash_projection", hash.projection},
                        {"hash_dictionary", hash.atoms},
                        {"hash_offset", hash.offset},
                        {"hash_usage", hash.usage}});
}

ShapeHash restore_hash(const StoredModel& stored, Index bits, Index bag_length) {
  if (bits == 0) return {};
  const Matrix<float>& projection = stored.array("hash_projection", -1, bag_length);
  return {.mean = stored.array("hash_mean", 1, bag_length),
          .projection = projection,
          .atoms = stored.array("hash_dictionary", bits, projection.rows()),
          .offset = stored.array("hash_offset", 1, projection.rows()),
          .usage = stored.array("hash_usage", 1, bits),
          .ridge = stored.fact<double>("hash_rounding_ridge")};
}

}  // namespace taskdict
