// Exact search among packed binary codes.
#pragma once

#include "contract/assignment.hpp"
#include "core/matrix.hpp"

namespace taskdict {

/// A row for each query, nearest first. Of equally near codes, the lower row comes first.
struct NearestCodes {
  Matrix<Index> rows;  ///< In the collection.
  Matrix<int> distances;
};

/// The `count` codes nearest to each query in Hamming distance, or all if there are fewer.
/// Throws std::invalid_argument if `count` is negative or the widths differ.
NearestCodes nearest_codes(ConstBitView queries, ConstBitView codes, Index count);

}  // namespace taskdict
