#pragma once

#include "taskdict/matrix.hpp"

namespace taskdict {

/// outputs = biases + Wᵀ · inputs
struct LinearMap {
  Matrix<double> weights;  ///< inputs × outputs
  Matrix<double> biases;   ///< 1 × outputs
};

/// The first, if several are equal.
inline int largest_output(std::span<const float> outputs) {
  return static_cast<int>(std::ranges::max_element(outputs) - outputs.begin());
}

}  // namespace taskdict
