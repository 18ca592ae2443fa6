// Exact nearest neighbours among binary codes in the host's memory, on any back end.
#pragma once

#include "contract/backend.hpp"
#include "linalg/top_k.hpp"

namespace taskdict {

/// A device holds so many bytes of codes at a time.
constexpr Index searched_bytes = Index{1} << 28;

/// The `count` codes nearest to each query in Hamming distance, or all if there are fewer.
/// Throws std::invalid_argument if `count` is negative or the widths differ.
Neighbours<float> nearest_codes(Backend& backend, ByteView queries, ByteView codes, Index count,
                                Index block_bytes = searched_bytes);

/// Likewise by weighted bits.
Neighbours<float> nearest_codes(Backend& backend, const WeightedQueries& queries, ByteView codes,
                                Index count, Index block_bytes = searched_bytes);

}  // namespace taskdict
