#include "preprocessing/ridge_path.hpp"

#include <cmath>

#include "core/algebra.hpp"
#include "geometry/dense.hpp"
#include "preprocessing/kernel.hpp"
#include "preprocessing/leave_out.hpp"
#include "preprocessing/symmetric.hpp"

namespace taskdict {

RidgePath::RidgePath(const Matrix<float>& samples, const Matrix<double>& targets,
                     std::span<const Index> landmarks, double bandwidth)
    : targets_(targets) {
  const Matrix<float> points = samples.select_rows(landmarks);
  const Kernel kernel(points, bandwidth);
  if (points.rows() == samples.rows()) {
    decompose_exactly(kernel.rows(samples.view()));
  } else {
    landmarks_.assign(landmarks.begin(), landmarks.end());
    decompose(kernel.rows(samples.view()), kernel.among_landmarks());
  }
  moments_ = product_of(features_, targets_, {.a = Transpose::yes});
}

// K = QΛQᵀ, and Φ = Q√Λ.
void RidgePath::decompose_exactly(Matrix<double> kernel) {
  Eigenpairs pairs = dense_eigenpairs(std::move(kernel));
  for (Index k = 0; k < pairs.vectors.rows(); ++k) {
    eigenvalues_.push_back(std::max(pairs.values[k], 0.0));
    for (double& entry : pairs.vectors.row(k)) entry *= std::sqrt(eigenvalues_[k]);
  }
  features_ = pairs.vectors.transposed();
}

// With LLᵀ the landmarks' own matrix, T = L⁻ᵀV for the eigenvectors V of L⁻¹KᵀKL⁻ᵀ.
void RidgePath::decompose(Matrix<double> rows, Matrix<double> among_landmarks) {
  Matrix<double> factor = std::move(among_landmarks);
  if (!invert_factor(factor)) throw std::runtime_error("the kernel is not positive definite");
  multiply_rows(factor, rows);
  Matrix<double> gram(rows.cols(), rows.cols());
  add_gram(rows, gram);
  Eigenpairs pairs = dense_eigenpairs(std::move(gram));
  features_ = product_of(rows, pairs.vectors, {.b = Transpose::yes});
  basis_ = product_of(factor, pairs.vectors, {.a = Transpose::yes, .b = Transpose::yes});
  eigenvalues_ = std::move(pairs.values);
}

// M⁻¹ = T(Λ + ridge · I)⁻¹Tᵀ.
Matrix<double> RidgePath::left_out(double ridge) const {
  std::vector<double> inverses;
  Matrix<double> coefficients = moments_;
  for (Index k = 0; k < coefficients.rows(); ++k) {
    inverses.push_back(1 / (eigenvalues_[k] + ridge));
    for (double& coefficient : coefficients.row(k)) coefficient *= inverses[k];
  }
  const auto inner = [&](std::span<const double> a, std::span<const double> b) {
    double sum = 0;
    for (std::size_t k = 0; k < a.size(); ++k) sum += a[k] * inverses[k] * b[k];
    return sum;
  };
  Matrix<double> outputs = product_of(features_, coefficients);
  const Matrix<double> weights = product_of(basis_, coefficients);
  for (Index i = 0, j = 0; i < outputs.rows(); ++i) {
    double leverage = inner(features_.row(i), features_.row(i));
    if (j < basis_.rows() && landmarks_[j] == i) {
      const OwnLandmark own{inner(basis_.row(j), basis_.row(j)),
                            inner(basis_.row(j), features_.row(i)), weights.row(j)};
      leverage = drop_landmark(outputs.row(i), leverage, own);
      ++j;
    }
    leave_out(outputs.row(i), targets_.row(i), leverage);
  }
  return outputs;
}

}  // namespace taskdict
