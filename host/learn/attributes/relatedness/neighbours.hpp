#pragma once

#include "core/communicator.hpp"
#include "taskdict/matrix.hpp"

namespace taskdict {

/// For each row, the `count` others that are nearest in Euclidean distance, or all if there are
/// fewer: the nearest first, and of equally near ones the earlier. Each rank gives its share of the
/// rows, sees the others a block at a time, and gets the answer for all.
Matrix<Index> nearest_neighbours(const Matrix<float>& features, Index count,
                                 Communicator& ranks = alone());

}  // namespace taskdict
