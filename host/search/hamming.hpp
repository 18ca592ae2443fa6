// Exact search among packed binary codes.
#pragma once

#include "contract/assignment.hpp"
#include "search/neighbours.hpp"

namespace taskdict {

using NearestCodes = Neighbours<int>;

/// The `count` codes nearest to each query in Hamming distance, or all if there are fewer.
/// Throws std::invalid_argument if `count` is negative or the widths differ.
NearestCodes nearest_codes(ConstBitView queries, ConstBitView codes, Index count);

}  // namespace taskdict
