#include "learn/shapes/bags.hpp"

#include "linalg/algebra.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {
namespace {

// 1 for a shape whose codes are all zero, so that its bag is zero too.
double l1_norm_or_one(std::span<const double> sum) {
  double norm = 0;
  for (const double entry : sum) norm += std::abs(entry);
  return norm > 0 ? norm : 1;
}

Matrix<double> times_weights(Matrix<double> rows, const Matrix<float>& log_weights) {
  for (Index j = 0; j < rows.cols(); ++j) {
    const double weight = std::exp(double{log_weights(0, j)});
    for (Index s = 0; s < rows.rows(); ++s) rows(s, j) *= weight;
  }
  return rows;
}

}  // namespace

Matrix<double> normalised(Matrix<double> sums) {
  for (Index s = 0; s < sums.rows(); ++s) {
    const double norm = l1_norm_or_one(sums.row(s));
    for (double& entry : sums.row(s)) entry /= norm;
  }
  return sums;
}

// ∂ℓ/∂u = (∂ℓ/∂h − (∂ℓ/∂h · h) sign(u)) / ‖u‖₁
Matrix<double> normalised_adjoint(const Matrix<double>& sums, Matrix<double> slopes) {
  for (Index s = 0; s < sums.rows(); ++s) {
    const double norm = l1_norm_or_one(sums.row(s));
    double along = 0;
    for (Index j = 0; j < sums.cols(); ++j) along += slopes(s, j) * sums(s, j) / norm;
    for (Index j = 0; j < sums.cols(); ++j) {
      slopes(s, j) = (slopes(s, j) - along * sign(sums(s, j))) / norm;
    }
  }
  return slopes;
}

Matrix<double> weighted(Matrix<double> bags, const Matrix<float>& log_weights) {
  if (log_weights.size() == 0) return bags;
  return normalised(times_weights(std::move(bags), log_weights));
}

WeightedSlopes weighted_adjoint(const Matrix<double>& bags, const Matrix<float>& log_weights,
                                Matrix<double> slopes) {
  if (log_weights.size() == 0) return {std::move(slopes), {}};
  slopes = times_weights(normalised_adjoint(times_weights(bags, log_weights), std::move(slopes)),
                         log_weights);
  Matrix<double> total(1, bags.cols());
  for (Index s = 0; s < bags.rows(); ++s) {
    for (Index j = 0; j < bags.cols(); ++j) total(0, j) += slopes(s, j) * bags(s, j);
  }
  return {std::move(slopes), total.cast<float>()};
}

Matrix<float> idf_log_weights(const Matrix<double>& bags) {
  constexpr double least_share = 1e-6;
  const std::vector<double> shares =
      column_means(normalised(bags), [](double entry, Index) { return std::abs(entry); });
  Matrix<float> log_weights(1, bags.cols());
  for (Index j = 0; j < bags.cols(); ++j) {
    log_weights(0, j) =
        static_cast<float>(std::log(std::log1p(1 / std::max(shares[j], least_share))));
  }
  return log_weights;
}

}  // namespace taskdict
