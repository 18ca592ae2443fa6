// The two scans of binary codes, compiled for each instruction set.
#pragma once

#include "contract/code_search.hpp"
#include "linalg/top_k.hpp"

namespace taskdict::cpu {

void rank_by_hamming(ByteView queries, ByteView codes, const RankedCodes& nearest);
void rank_by_weights(const WeightedQueries& queries, ByteView codes, const RankedCodes& nearest);

template <class Distance>
void copy_ranking(const Neighbours<Distance>& found, const RankedCodes& nearest) {
  std::ranges::copy(found.rows.values(), nearest.rows.data);
  std::ranges::transform(found.distances.values(), nearest.distances.data,
                         [](Distance distance) { return static_cast<float>(distance); });
}

}  // namespace taskdict::cpu
