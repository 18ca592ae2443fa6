#include "learn/preprocess/ridge_path.hpp"

#include "learn/preprocess/kernel.hpp"
#include "linalg/algebra.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {

RidgePath::RidgePath(const Matrix<float>& samples, const Matrix<double>& targets, double bandwidth)
    : kernel_(dense_eigenpairs(kernel_matrix(samples, bandwidth))),
      rotated_targets_(product_of(kernel_.vectors, targets)) {}

// M⁻¹ = Q(Λ + ridge · I)⁻¹Qᵀ, and the residual of sample i, left out, is (M⁻¹Y)ᵢ / (M⁻¹)ᵢᵢ.
double RidgePath::error(double ridge) const {
  const auto& [values, vectors] = kernel_;
  const Index count = vectors.rows();
  Matrix<double> shrunk = rotated_targets_;
  std::vector<double> diagonal(count);
  for (Index k = 0; k < count; ++k) {
    const double inverse = 1 / (std::max(values[k], 0.0) + ridge);
    for (double& entry : shrunk.row(k)) entry *= inverse;
    for (Index i = 0; i < count; ++i) diagonal[i] += inverse * vectors(k, i) * vectors(k, i);
  }
  const Matrix<double> weights = product_of(vectors, shrunk, {.a = Transpose::yes});
  double sum = 0;
  for (Index i = 0; i < count; ++i)
    sum += squared_norm(weights.row(i)) / (diagonal[i] * diagonal[i]);
  return sum / static_cast<double>(count);
}

}  // namespace taskdict
