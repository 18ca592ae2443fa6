#pragma once

#include <span>
#include <vector>

#include "learn/shapes/options.hpp"
#include "taskdict/matrix.hpp"

namespace taskdict {

/// Rows of the bags: two shapes of one class, and one of another.
struct Triplet {
  int anchor;
  int positive;
  int negative;
};

struct Violations {
  std::vector<Triplet> triplets;  ///< Those with μ + d₊ − d₋ > 0.
  double share = 0;               ///< Of all triplets.
  double mean_loss = 0;           ///< Over all triplets.
};

/// Goes through every triplet among the bags, whose classes are `labels`.
Violations find_violations(const Matrix<double>& bags, std::span<const int> labels,
                           const LossOptions& options);

struct Loss {
  double value = 0;
  Matrix<double> bag_slopes;  ///< ∂ℓ/∂h
};

/// The mean loss of these triplets, with d₊ and d₋ the distances from the anchor's bag to the
/// positive's and the negative's.
Loss triplet_loss(const Matrix<double>& bags, std::span<const Triplet> triplets,
                  const LossOptions& options);

}  // namespace taskdict
