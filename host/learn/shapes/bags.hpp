// What is done to pooled codes on the host. A row is one shape.
#pragma once

#include "taskdict/matrix.hpp"

namespace taskdict {

/// h = u / ‖u‖₁, or 0 where u is.
Matrix<double> normalised(Matrix<double> sums);
/// Turns ∂ℓ/∂h into ∂ℓ/∂u.
Matrix<double> normalised_adjoint(const Matrix<double>& sums, Matrix<double> slopes);

/// normalised(h ⊙ exp θ), for a row θ of log-weights. Without one, h itself.
Matrix<double> weighted(Matrix<double> bags, const Matrix<float>& log_weights);

struct WeightedSlopes {
  Matrix<double> bags;
  Matrix<float> log_weights;
};
WeightedSlopes weighted_adjoint(const Matrix<double>& bags, const Matrix<float>& log_weights,
                                Matrix<double> slopes);

/// Inverse document frequency: an atom has the weight log(1 + 1/f). Nearly every shape uses nearly
/// every atom somewhere, so f is its mean share of a bag, and not the share of bags that hold it.
Matrix<float> idf_log_weights(const Matrix<double>& bags);

}  // namespace taskdict
