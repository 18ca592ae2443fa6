#include "preprocessing/principal.hpp"

#include <cmath>
#include <numeric>

#include "core/algebra.hpp"
#include "core/eigenpairs.hpp"
#include "core/host_operands.hpp"
#include "core/vectors.hpp"
#include "preprocessing/symmetric.hpp"

namespace taskdict {
namespace {

// Of the largest variance. Rounding the samples to float32 leaves about 1e-15 in every direction.
constexpr double least_variance = 1e-12;

constexpr Index slab_rows = 1024;
constexpr Index spare_directions = 16;
constexpr int subspace_iterations = 4;

// XᵀX, or XXᵀ if `of_rows`, with only a slab of X in float64 at a time.
Matrix<double> gram_of(const Matrix<float>& x, bool of_rows) {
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
  return gram;
}

// An eigenvector u of XXᵀ gives the eigenvector Xᵀu of XᵀX. In float32, the error in a strong
// direction would swamp a weak one.
Matrix<double> directions_from(const Matrix<double>& combinations, const Matrix<float>& samples) {
  Matrix<double> directions = product_of(combinations, samples.cast<double>());
  for (Index k = 0; k < directions.rows(); ++k) scale_to_unit_norm(directions.row(k));
  return directions;
}

}  // namespace

Components principal_components(const Matrix<float>& samples, Index most) {
  const bool wide = samples.rows() < samples.cols();
  const Eigenpairs pairs = dense_eigenpairs(gram_of(samples, wide));
  Components components;
  std::vector<Index> kept;
  for (Index k = pairs.vectors.rows() - 1; k >= 0 && std::ssize(kept) < most; --k) {
    if (pairs.values[k] <= least_variance * pairs.values.back()) break;
    kept.push_back(k);
    components.variances.push_back(pairs.values[k] / static_cast<double>(samples.rows()));
  }
  Matrix<double> vectors = pairs.vectors.select_rows(kept);
  if (wide) vectors = directions_from(vectors, samples);
  components.directions = vectors.cast<float>();
  return components;
}

Components leading_components(Backend& backend, const Matrix<float>& samples, Index most,
                              Random random) {
  const Index limit = std::min(samples.rows(), samples.cols());
  if (most >= limit / 2 - spare_directions) return principal_components(samples, most);

  // V ← an orthonormal basis of the rows of VXᵀX. Making VXᵀ orthonormal on the way keeps weak
  // directions above the rounding of strong ones.
  Matrix<float> basis(most + spare_directions, samples.cols());
  for (float& entry : basis.values()) entry = static_cast<float>(random.normal());
  const auto orthonormal = [](const Matrix<float>& rows) {
    return principal_components(rows, rows.rows()).directions;
  };
  const DeviceInput x(backend, samples.view());
  const auto times_samples = [&](const Matrix<float>& rows, Transpose side) {
    Matrix<float> result(rows.rows(), side == Transpose::yes ? samples.rows() : samples.cols());
    fill_from_device(backend, result.view(), [&](View target) {
      backend.multiply(DeviceInput(backend, rows.view()).view(), x.view(), {.b = side}, target);
    });
    return result;
  };
  for (int iteration = 0; iteration < subspace_iterations; ++iteration) {
    const Matrix<float> scores = orthonormal(times_samples(basis, Transpose::yes));
    basis = orthonormal(times_samples(scores, Transpose::no));
  }
  Components within = principal_components(times_samples(basis, Transpose::yes).transposed(), most);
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
