#include "learn/preprocess/principal.hpp"

#include <cmath>
#include <numeric>

#include "backend/host_operands.hpp"
#include "core/row_partition.hpp"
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

}  // namespace taskdict
