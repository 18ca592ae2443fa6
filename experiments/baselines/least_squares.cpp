#include "baselines/least_squares.hpp"

#include "linalg/algebra.hpp"

namespace taskdict {

LeastSquares::LeastSquares(const Matrix<float>& samples)
    : components_(principal_components(samples, samples.cols())) {
  // Samples that are all equal get one coordinate, which is 0.
  if (components_.variances.empty()) components_ = {{1}, {1, samples.cols()}};
  coordinates_ = product_of(samples, components_.directions, {.b = Transpose::yes});
}

double LeastSquares::penalty(double ridge) const {
  const std::vector<double>& variances = components_.variances;
  const double total = std::accumulate(variances.begin(), variances.end(), 0.0);
  return ridge * total * coordinates_.rows() / coordinates_.cols();
}

Matrix<float> LeastSquares::weights(const Matrix<float>& targets, double ridge) const {
  const double rho = penalty(ridge);
  Matrix<float> result = product_of(coordinates_, targets, {.a = Transpose::yes});
  for (Index j = 0; j < result.rows(); ++j) {
    const double scatter = components_.variances[j] * coordinates_.rows();
    for (float& entry : result.row(j)) entry = static_cast<float>(entry / (scatter + rho));
  }
  return result;
}

// (ŷ − hy) / (1 − h), with the leverage h = uᵀ(UᵀU + ρI)⁻¹u.
Matrix<float> LeastSquares::left_out(const Matrix<float>& targets, double ridge) const {
  const double rho = penalty(ridge);
  Matrix<float> outputs = product_of(coordinates_, weights(targets, ridge));
  for (Index i = 0; i < outputs.rows(); ++i) {
    double leverage = 0;
    for (Index j = 0; j < coordinates_.cols(); ++j) {
      const double u = coordinates_(i, j);
      leverage += u * u / (components_.variances[j] * outputs.rows() + rho);
    }
    for (Index c = 0; c < outputs.cols(); ++c) {
      outputs(i, c) =
          static_cast<float>((outputs(i, c) - leverage * targets(i, c)) / (1 - leverage));
    }
  }
  return outputs;
}

Matrix<float> LeastSquares::directions(const Matrix<float>& weights) const {
  return product_of(weights, components_.directions, {.a = Transpose::yes});
}

}  // namespace taskdict
