#include "baselines/hashing.hpp"

#include <cmath>
#include <numbers>

#include "core/parallel.hpp"
#include "linalg/algebra.hpp"
#include "linalg/eigenpairs.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {
namespace {

// Of the largest eigenvalue of a matrix that was summed in float32.
constexpr double rounding_share = 1e-6;

// The rows qᵢ / √λᵢ, for the eigenvalues of a Gram matrix that are more than rounding.
Matrix<double> whitening_rows(Matrix<double> gram) {
  Eigenpairs pairs = dense_eigenpairs(std::move(gram));
  std::vector<Index> kept;
  for (Index j = 0; j < pairs.vectors.rows(); ++j) {
    if (pairs.values[j] <= rounding_share * pairs.values.back()) continue;
    kept.push_back(j);
    for (double& entry : pairs.vectors.row(j)) entry /= std::sqrt(pairs.values[j]);
  }
  return pairs.vectors.select_rows(kept);
}

// (MMᵀ)^−½ M: the nearest matrix with orthonormal rows, which solves the Procrustes problem.
Matrix<float> polar_factor(const Matrix<float>& wide) {
  const Matrix<double> matrix = wide.cast<double>();
  Eigenpairs pairs = dense_eigenpairs(product_of(matrix, matrix, {.b = Transpose::yes}));
  Matrix<double> rows = product_of(pairs.vectors, matrix);
  for (Index j = 0; j < rows.rows(); ++j) scale_to_unit_norm(rows.row(j));
  return product_of(pairs.vectors, rows, {.a = Transpose::yes}).cast<float>();
}

}  // namespace

Matrix<float> hash_outputs(const Hash& hash, ConstView samples) {
  Matrix<float> outputs = product_of(samples, hash.directions, {.b = Transpose::yes});
  parallel_for(outputs.rows(), [&](Index i) {
    for (Index k = 0; k < std::ssize(hash.waves); ++k) {
      const auto [phase, level] = hash.waves[k];
      outputs(i, k) = static_cast<float>(std::cos(outputs(i, k) + phase) + level);
    }
  });
  return outputs;
}

Bits hash_samples(const Hash& hash, ConstView samples) {
  return positive_entries(hash_outputs(hash, samples));
}

Matrix<float> normal_matrix(Index rows, Index cols, double deviation, Random& random) {
  Matrix<float> matrix(rows, cols);
  for (float& entry : matrix.values()) entry = static_cast<float>(deviation * random.normal());
  return matrix;
}

std::vector<Index> some_of(Index count, Index most, Random random) {
  std::vector<Index> chosen = numbers_between(0, count);
  random.shuffle(chosen);
  chosen.resize(std::min(count, most));
  std::ranges::sort(chosen);
  return chosen;
}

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
Hash spectral_hash(ConstView samples, const Components& components, Index bits) {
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

Hash quantise(const Matrix<float>& samples, const Matrix<float>& directions, Index bits,
              Random random, Index iterations) {
  constexpr Index most_samples = 10'000;
  const Matrix<float> projected =
      product_of(samples.select_rows(some_of(samples.rows(), most_samples, random.fork("samples"))),
                 directions, {.b = Transpose::yes});
  Matrix<float> rotation = polar_factor(normal_matrix(directions.rows(), bits, 1, random));
  for (Index iteration = 0; iteration < iterations; ++iteration) {
    Matrix<float> signs = product_of(projected, rotation);
    for (float& entry : signs.values()) entry = entry > 0 ? 1 : -1;
    rotation = polar_factor(product_of(projected, signs, {.a = Transpose::yes}));
  }
  return {product_of(rotation, directions, {.a = Transpose::yes}), {}};
}

// With W = (XᵀX + ρI)⁻¹XᵀY, the problem on the labels' side is YᵀXW b = r² YᵀY b, which is only
// C × C. For bᵀYᵀY b = 1, the samples' direction is W b / r.
Matrix<float> canonical_mixtures(const Matrix<float>& outputs, const Matrix<float>& labels,
                                 Index most, double power) {
  const Matrix<double> exact = labels.cast<double>();
  const Matrix<double> whitening = whitening_rows(product_of(exact, exact, {.a = Transpose::yes}));
  Matrix<float> none(1, labels.cols());
  if (whitening.rows() == 0) return none;
  const Matrix<double> explained =
      product_of(labels, outputs, {.a = Transpose::yes}).cast<double>();
  const Eigenpairs pairs = dense_eigenpairs(
      product_of(product_of(whitening, explained), whitening, {.b = Transpose::yes}));

  Matrix<double> mixtures = product_of(pairs.vectors, whitening);
  std::vector<Index> kept;
  for (Index j = mixtures.rows() - 1; j >= 0 && std::ssize(kept) < most; --j) {
    if (pairs.values[j] <= rounding_share * pairs.values.back()) break;
    kept.push_back(j);
    for (double& entry : mixtures.row(j)) entry *= std::pow(pairs.values[j], (power - 1) / 2);
  }
  if (kept.empty()) return none;
  return mixtures.select_rows(kept).cast<float>();
}

}  // namespace taskdict
