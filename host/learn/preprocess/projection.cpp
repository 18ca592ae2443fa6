#include "learn/preprocess/projection.hpp"

#include <cmath>
#include <optional>

#include "learn/preprocess/bands.hpp"
#include "learn/preprocess/columns.hpp"
#include "learn/preprocess/principal.hpp"
#include "linalg/symmetric.hpp"

namespace taskdict {
namespace {

// A full eigendecomposition runs on one thread, and up to this order takes under a second.
constexpr Index largest_decomposed = 1024;
// With less, the rounding of a float32 covariance would show.
constexpr double least_factored_ridge = 0.01;

// Runs task(rows, columns) on one batch after another, and on its transpose.
template <class Task>
void for_each_transposed(Matrix<float>& samples, const Task& task) {
  Matrix<float> columns;
  for (Index first = 0; first < samples.rows(); first += device_batch) {
    const View rows = samples.view().slice(first, std::min(device_batch, samples.rows() - first));
    if (columns.cols() != rows.rows) columns = {rows.cols, rows.rows};
    transpose_into(rows, columns.view());
    task(rows, columns);
  }
}

Matrix<double> covariance_of(Backend& backend, Matrix<float>& samples, const RowPartition& share) {
  GramSum sum(backend, samples.cols());
  for_each_transposed(samples, [&](View, const Matrix<float>& columns) { sum.add(columns); });
  Matrix<double> covariance = sum.total(share.ranks());
  for (Index j = 0; j < covariance.rows(); ++j) {
    for (Index k = 0; k <= j; ++k)
      covariance(k, j) = covariance(j, k) /= static_cast<double>(share.total());
  }
  return covariance;
}

// L⁻¹, for LLᵀ = C + ridge · mean variance · I. It differs from whitening by the components only in
// a rotation, which no later step can see, and as a triangle it costs half as much to apply.
std::optional<Matrix<float>> whitening_triangle(Matrix<double> covariance, double ridge) {
  double total = 0;
  double varying = 0;
  for (Index j = 0; j < covariance.rows(); ++j) {
    total += covariance(j, j);
    varying += covariance(j, j) > 0 ? 1 : 0;
  }
  for (Index j = 0; j < covariance.rows(); ++j) covariance(j, j) += ridge * total / varying;
  if (!invert_factor(covariance)) return std::nullopt;
  return covariance.cast<float>();
}

Components components_of(Backend& backend, Matrix<float>& samples, Index most, Random random,
                         const RowPartition& share) {
  const Index order = std::min(share.total(), samples.cols());
  if (order <= largest_decomposed || 2 * most > order)
    return principal_components(samples, most, share.ranks());
  if (share.total() < samples.cols())
    return leading_components(backend, samples, most, random, share.ranks());
  // Taken as samples, the D rows of C have its eigenvectors, with the variances λ² / D.
  Components components = leading_components(
      backend, covariance_of(backend, samples, share).cast<float>(), most, random);
  for (double& variance : components.variances)
    variance = std::sqrt(variance * static_cast<double>(order));
  return components;
}

}  // namespace

Matrix<float> project_on_components(Backend& backend, Matrix<float>& samples,
                                    const PreprocessOptions& options, Random random,
                                    const RowPartition& share) {
  const Index columns = samples.cols();
  const Index most = options.components > 0 ? std::min(options.components, columns) : columns;
  if (options.whiten && options.whitening_ridge >= least_factored_ridge && most == columns &&
      columns > largest_decomposed && share.total() > columns) {
    if (auto factor =
            whitening_triangle(covariance_of(backend, samples, share), options.whitening_ridge)) {
      const LowerTriangle triangle(backend, *factor);
      for_each_transposed(samples, [&](View rows, const Matrix<float>& batch) {
        transpose_into(triangle.times(batch).view(), rows);
      });
      return std::move(*factor);
    }
  }
  Components components = components_of(backend, samples, most, random, share);
  Matrix<float> projection =
      options.whiten ? whitened_directions(std::move(components), options.whitening_ridge)
                     : std::move(components.directions);
  samples = project(backend, std::move(samples), projection);
  return projection;
}

}  // namespace taskdict
