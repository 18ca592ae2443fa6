#include "learn/preprocess/principal.hpp"

#include <cmath>
#include <numeric>
#include <optional>

#include "backend/host_operands.hpp"
#include "core/row_partition.hpp"
#include "learn/preprocess/bands.hpp"
#include "learn/preprocess/columns.hpp"
#include "linalg/algebra.hpp"
#include "linalg/eigenpairs.hpp"
#include "linalg/symmetric.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {
namespace {

// Of the largest variance. Rounding the samples to float32 leaves about 1e-15 in every direction.
constexpr double least_variance = 1e-12;

constexpr Index slab_rows = 1024;
constexpr Index spare_directions = 16;
constexpr int subspace_iterations = 4;

// XᵀX, or XXᵀ if `of_rows`, summed over the ranks. Only a slab of X is in float64 at a time.
Matrix<double> gram_of(const Matrix<float>& x, bool of_rows, Communicator& ranks) {
  const Index order = of_rows ? x.rows() : x.cols();
  const Index depth = of_rows ? x.cols() : x.rows();
  Matrix<double> gram(order, order);
  for (Index first = 0; first < depth; first += slab_rows) {
    Matrix<double> slab(order, std::min(slab_rows, depth - first));
    parallel_blocks(order, 8, [&](Index top, Index count) {
      for (Index i = 0; i < slab.cols(); ++i) {
        for (Index j = top; j < top + count; ++j)
          slab(j, i) = of_rows ? x(j, first + i) : x(first + i, j);
      }
    });
    add_gram(slab, gram);
  }
  ranks.sum(gram.values());
  return gram;
}

// The first `most` that are more than rounding, in falling order, with the values over `samples`.
Eigenpairs strongest_eigenpairs(Matrix<double> gram, Index samples, Index most) {
  const Eigenpairs pairs = dense_eigenpairs(std::move(gram));
  std::vector<double> variances;
  std::vector<Index> kept;
  for (Index k = pairs.vectors.rows() - 1; k >= 0 && std::ssize(kept) < most; --k) {
    if (pairs.values[k] <= least_variance * pairs.values.back()) break;
    kept.push_back(k);
    variances.push_back(pairs.values[k] / static_cast<double>(samples));
  }
  return {std::move(variances), pairs.vectors.select_rows(kept)};
}

// For fewer rows than columns, of which each rank has some. An eigenvector u of XXᵀ gives the
// eigenvector Xᵀu of XᵀX. In float32, the error in a strong direction would swamp a weak one.
Components wide_components(const Matrix<float>& rows, Index most, Communicator& ranks = alone()) {
  Eigenpairs pairs = strongest_eigenpairs(gram_of(rows, true, ranks), rows.rows(), most);
  pairs.vectors = product_of(pairs.vectors, rows.cast<double>());
  Matrix<double>& directions = pairs.vectors;
  std::vector<double> squares(directions.rows());
  for (Index k = 0; k < directions.rows(); ++k) squares[k] = squared_norm(directions.row(k));
  ranks.sum(squares);
  for (Index k = 0; k < directions.rows(); ++k) {
    const double norm = std::sqrt(squares[k]);
    for (double& entry : directions.row(k)) entry /= norm;
  }
  return {std::move(pairs.values), directions.cast<float>()};
}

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

}  // namespace

Components principal_components(const Matrix<float>& samples, Index most, Communicator& ranks) {
  const RowPartition share(samples.rows(), ranks);
  if (share.total() < samples.cols()) {
    return ranks.count() == 1 ? wide_components(samples, most)
                              : wide_components(share.gather(samples), most);
  }
  Eigenpairs pairs = strongest_eigenpairs(gram_of(samples, false, ranks), share.total(), most);
  return {std::move(pairs.values), pairs.vectors.cast<float>()};
}

Components leading_components(Backend& backend, const Matrix<float>& samples, Index most,
                              Random random, Communicator& ranks) {
  const Index limit = std::min(RowPartition(samples.rows(), ranks).total(), samples.cols());
  if (most >= limit / 2 - spare_directions) return principal_components(samples, most, ranks);

  // V ← an orthonormal basis of the rows of VXᵀX. Making VXᵀ orthonormal on the way keeps weak
  // directions above the rounding of strong ones.
  Matrix<float> basis(most + spare_directions, samples.cols());
  for (float& entry : basis.values()) entry = static_cast<float>(random.normal());
  const DeviceInput x(backend, samples.view());
  const auto times_samples = [&](const Matrix<float>& rows, Transpose side) {
    Matrix<float> result(rows.rows(), side == Transpose::yes ? samples.rows() : samples.cols());
    fill_from_device(backend, result.view(), [&](View target) {
      backend.multiply(DeviceInput(backend, rows.view()).view(), x.view(), {.b = side}, target);
    });
    return result;
  };
  for (int iteration = 0; iteration < subspace_iterations; ++iteration) {
    const Matrix<float> scores =
        wide_components(times_samples(basis, Transpose::yes), basis.rows(), ranks).directions;
    Matrix<float> sums = times_samples(scores, Transpose::no);
    ranks.sum(sums.values());
    basis = wide_components(sums, sums.rows()).directions;
  }
  Components within =
      principal_components(times_samples(basis, Transpose::yes).transposed(), most, ranks);
  within.directions = product_of(within.directions, basis);
  return within;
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

Matrix<float> whitened_directions(Components components, double ridge) {
  const std::vector<double>& variances = components.variances;
  const double mean = std::accumulate(variances.begin(), variances.end(), 0.0) /
                      static_cast<double>(variances.size());
  for (Index k = 0; k < components.directions.rows(); ++k) {
    const double deviation = std::sqrt(variances[k] + ridge * mean);
    for (float& entry : components.directions.row(k)) entry = static_cast<float>(entry / deviation);
  }
  return std::move(components.directions);
}

Matrix<float> damping_directions(Components components, double ridge) {
  for (Index k = 0; k < components.directions.rows(); ++k) {
    const double length = std::sqrt(1 - 1 / std::sqrt(1 + components.variances[k] / ridge));
    for (float& entry : components.directions.row(k)) entry = static_cast<float>(entry * length);
  }
  return std::move(components.directions);
}

void damp(Matrix<float>& samples, const Matrix<float>& directions) {
  const Matrix<float> along = product_of(samples, directions, {.b = Transpose::yes});
  multiply_into(along.view(), directions.view(), {.scale = -1, .keep = 1}, samples.view());
}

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
