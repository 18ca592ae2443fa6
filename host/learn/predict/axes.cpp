#include "learn/predict/axes.hpp"

#include <cmath>
#include <numeric>

#include "core/parallel.hpp"
#include "linalg/algebra.hpp"
#include "linalg/eigenpairs.hpp"

namespace taskdict {
namespace {

// Of a symmetric matrix with no negative eigenvalue: those that are more than rounding errors.
Eigenpairs positive_eigenpairs(Matrix<double> matrix) {
  constexpr double negligible = 1e-12;
  if (matrix.size() == 0) return {};
  const Eigenpairs all = dense_eigenpairs(std::move(matrix));
  std::vector<Index> kept;
  std::vector<double> values;
  for (Index j = 0; j < std::ssize(all.values); ++j) {
    if (all.values[j] <= negligible * std::abs(all.values.back())) continue;
    kept.push_back(j);
    values.push_back(all.values[j]);
  }
  return {std::move(values), all.vectors.select_rows(kept)};
}

// R with RᵀR = AAᵀ, and as many rows as A has rank.
Matrix<double> gram_root(const Matrix<double>& atoms) {
  Eigenpairs pairs = positive_eigenpairs(product_of(atoms, atoms, {.b = Transpose::yes}));
  for (Index j = 0; j < pairs.vectors.rows(); ++j) {
    for (double& entry : pairs.vectors.row(j)) entry *= std::sqrt(pairs.values[j]);
  }
  return std::move(pairs.vectors);
}

// ZᵀZ
Matrix<int> shared_counts(const Bits& codes) {
  const Bits columns = codes.transposed();
  Matrix<int> counts(codes.cols(), codes.cols());
  parallel_for(codes.cols(), [&](Index k) {
    count_shared(columns.words().row(k), columns.words().view(), counts.row(k).data());
  });
  return counts;
}

}  // namespace

PrincipalAxes::PrincipalAxes(const Bits& codes, const Matrix<float>& atoms)
    : mean_code_(1, codes.cols()), basis_(1, codes.cols()), scatters_(1) {
  const Index samples = codes.rows();
  const Matrix<int> counts = shared_counts(codes);
  // Σ (z − z̄)(z − z̄)ᵀ, from whole numbers, so that a constant bit gives exactly 0.
  Matrix<double> scatter(codes.cols(), codes.cols());
  for (Index k = 0; k < codes.cols(); ++k) {
    mean_code_(0, k) = static_cast<double>(counts(k, k)) / samples;
    for (Index l = 0; l < codes.cols(); ++l) {
      const Index excess = samples * counts(k, l) - Index{counts(k, k)} * counts(l, l);
      scatter(k, l) = static_cast<double>(excess) / samples;
    }
  }

  const Matrix<double> root = gram_root(atoms.cast<double>());
  if (root.rows() == 0) return;
  Eigenpairs axes =
      positive_eigenpairs(product_of(product_of(root, scatter), root, {.b = Transpose::yes}));
  if (axes.values.empty()) return;

  const double mean_square = std::accumulate(axes.values.begin(), axes.values.end(), 0.0) / samples;
  basis_ = product_of(axes.vectors, root);
  for (double& entry : basis_.values()) entry /= std::sqrt(mean_square);
  scatters_ = std::move(axes.values);
  for (double& value : scatters_) value /= mean_square;
}

template <class T>
Matrix<T> PrincipalAxes::coordinates(const Bits& codes) const {
  constexpr Index codes_a_task = 256;
  Matrix<T> all(codes.rows(), basis_.rows());
  parallel_blocks(codes.rows(), codes_a_task, [&](Index first, Index count) {
    Matrix<double> centred(count, codes.cols());
    for (Index i = 0; i < count; ++i) {
      for (Index k = 0; k < codes.cols(); ++k) {
        centred(i, k) = (codes(first + i, k) ? 1 : 0) - mean_code_(0, k);
      }
    }
    const Matrix<double> block = product_of(centred, basis_, {.b = Transpose::yes});
    std::ranges::copy(block.values(), all.row(first).begin());
  });
  return all;
}

template Matrix<float> PrincipalAxes::coordinates(const Bits&) const;
template Matrix<double> PrincipalAxes::coordinates(const Bits&) const;

Matrix<double> PrincipalAxes::along(const Matrix<double>& columns) const {
  return product_of(basis_, columns);
}

LinearMap PrincipalAxes::from_codes(LinearMap map) const {
  map.weights = product_of(basis_, map.weights, {.a = Transpose::yes});
  const Matrix<double> at_mean = product_of(mean_code_, map.weights);
  for (Index c = 0; c < at_mean.cols(); ++c) map.biases(0, c) -= at_mean(0, c);
  return map;
}

}  // namespace taskdict
