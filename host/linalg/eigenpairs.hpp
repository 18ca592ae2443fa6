#pragma once

#include <vector>

#include "taskdict/matrix.hpp"

namespace taskdict {

struct Eigenpairs {
  std::vector<double> values;  ///< In rising order.
  Matrix<double> vectors;      ///< Eigenpairs × dimensions: one a row.
};

/// All eigenpairs of a symmetric matrix, of which only the lower triangle is read.
Eigenpairs dense_eigenpairs(Matrix<double> matrix);

}  // namespace taskdict
