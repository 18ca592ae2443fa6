// FastICA (Hyvärinen 1999) on the contrast skew²/12 + kurtosis²/48: a rare bit is skewed, and a
// balanced one has the least kurtosis there is.

#include <cmath>

#include "learn/attributes/growth.hpp"
#include "linalg/algebra.hpp"
#include "linalg/eigenpairs.hpp"

namespace taskdict {
namespace {

constexpr Index most_operations = Index{1} << 28;  // N·K², the cost of an iteration.
constexpr int unmixing_iterations = 30;

// AᵀB, of rows that the ranks share.
Matrix<double> summed_product(const Matrix<double>& a, const Matrix<double>& b,
                              Communicator& ranks) {
  Matrix<double> sum = product_of(a, b, {.a = Transpose::yes});
  ranks.sum(sum.values());
  return sum;
}

// With the eigenpairs (e, u) of FᵀF, the rows u / √e, for those e above `floor` times the largest.
Matrix<double> whitening_rows(const Matrix<double>& columns, double floor, Matrix<double>& vectors,
                              Communicator& ranks = alone()) {
  const Eigenpairs pairs = dense_eigenpairs(summed_product(columns, columns, ranks));
  const Index first =
      std::ranges::upper_bound(pairs.values, floor * pairs.values.back()) - pairs.values.begin();
  vectors = pairs.vectors.select_rows(numbers_between(first, std::ssize(pairs.values)));
  Matrix<double> rows = vectors;
  for (Index k = 0; k < rows.rows(); ++k) {
    for (double& entry : rows.row(k)) entry /= std::sqrt(pairs.values[first + k]);
  }
  return rows;
}

// W(WᵀW)^−½
Matrix<double> nearest_rotation(const Matrix<double>& mixing) {
  Matrix<double> vectors;
  const Matrix<double> rows = whitening_rows(mixing, 1e-14, vectors);
  return product_of(mixing, product_of(rows, vectors, {.a = Transpose::yes}));
}

std::vector<double> column_moments(Matrix<double> sources, int order, const RowPartition& share) {
  for (double& entry : sources.values())
    entry = order == 3 ? entry * entry * entry : entry * entry * entry * entry;
  return share.pooled(column_means(sources));
}

// For white Y and sources S = YW: the contrast's gradient, less its part along W.
Matrix<double> improve(const Matrix<double>& white, const Matrix<double>& rotation,
                       const RowPartition& share) {
  Matrix<double> terms = product_of(white, rotation);
  const std::vector<double> skews = column_moments(terms, 3, share);
  const std::vector<double> fourths = column_moments(terms, 4, share);
  for (Index i = 0; i < terms.rows(); ++i) {
    for (Index k = 0; k < terms.cols(); ++k) {
      const double s = terms(i, k);
      terms(i, k) = (s * s * s - 3 * s) * (fourths[k] - 3) / 12 + s * s * skews[k] / 4;
    }
  }
  return nearest_rotation(summed_product(white, terms, share.ranks()));
}

}  // namespace

std::optional<Bits> unmix(const DeviceSamples& samples, const BinaryFactorisation& state) {
  const RowPartition& share = samples.share();
  const Index count = state.terms.atoms;
  if (samples.rows() * count * count > most_operations) return std::nullopt;
  const BinaryDictionary nothing{Matrix<float>(0, samples.cols()),
                                 Matrix<float>(1, samples.cols())};
  const Matrix<double> projections =
      samples.project_residuals(Bits(samples.rows(), 0), nothing, state.fit.dictionary.atoms)
          .cast<double>();

  Matrix<double> vectors;
  const Matrix<double> rows = whitening_rows(projections, 1e-4, vectors, share.ranks());
  if (rows.rows() == 0) return std::nullopt;
  const auto unit_variance = static_cast<float>(std::sqrt(samples.rows()));
  const Matrix<double> white =
      product_of(projections, rows, {.b = Transpose::yes, .scale = unit_variance});

  Matrix<double> rotation = nearest_rotation(first_columns(vectors, vectors.rows()));
  for (int iteration = 0; iteration < unmixing_iterations; ++iteration)
    rotation = improve(white, rotation, share);

  // The two values of a standardised bit lie to either side of half its skew.
  Matrix<double> sources = product_of(white, rotation);
  std::vector<double> cuts = column_moments(sources, 3, share);
  for (double& cut : cuts) cut /= 2;
  subtract_from_rows(sources, cuts);
  return share.gather(positive_entries(sources.cast<float>()));
}

}  // namespace taskdict
