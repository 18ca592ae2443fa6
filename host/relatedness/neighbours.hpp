#pragma once

#include "core/matrix.hpp"

namespace taskdict {

/// For each row, the `count` others that are nearest in Euclidean distance, or all if there are
/// fewer: the nearest first, and of equally near ones the earlier.
Matrix<Index> nearest_neighbours(const Matrix<float>& features, Index count);

}  // namespace taskdict
