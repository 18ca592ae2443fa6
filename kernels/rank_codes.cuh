// Exhaustive search among binary codes. A warp scans a part of the collection for one query, a code
// a lane, and keeps the nearest in a sorted list. The same kernel then merges the parts' lists.
#pragma once

#include "contract/code_search.hpp"
#include "parts/warp.cuh"

namespace taskdict::kernels {

struct ScoredCode {
  float distance;
  Index row;
};

/// `Unit` is std::uint32_t where the codes' width and address allow, and otherwise a byte.
template <class Unit>
struct HammingScorer {
  MatrixView<Unit> queries;
  MatrixView<Unit> codes;

  __device__ ScoredCode operator()(Index query, Index i) const {
    int distance = 0;
    for (Index j = 0; j < codes.cols; ++j) distance += __popc(queries(query, j) ^ codes(i, j));
    return {static_cast<float>(distance), i};
  }
};

/// A row of `tables` has 16 sums for each four bits, and then the constant. The lanes of a warp
/// read the same table together, which is half a cache line.
template <class Unit>
struct TableScorer {
  MatrixView<int> tables;
  MatrixView<Unit> codes;
  const float* scales;

  __device__ ScoredCode operator()(Index query, Index i) const {
    const int* table = tables.row(query);
    int sum = 0;
    for (Index j = 0; j < codes.cols; ++j) {
      const unsigned unit = codes(i, j);
      for (unsigned shift = 0; shift < 8 * sizeof(Unit); shift += 4, table += 16) {
        sum += table[unit >> shift & 15];
      }
    }
    return {scales[i] * static_cast<float>(sum + *table), i};
  }
};

/// The lists of a query's parts, end to end.
struct ListScorer {
  ConstView distances;
  MatrixView<Index> rows;

  __device__ ScoredCode operator()(Index query, Index i) const {
    return {distances(query, i), rows(query, i)};
  }
};

__global__ void fill_tables(MatrixView<int> weights, MatrixSpan<int> tables) {
  for (Index at = thread_in_grid(); at < tables.size(); at += threads_in_grid()) {
    const Index entry = at % tables.cols;
    const int* four = weights.row(at / tables.cols) + entry / 16 * 4;
    const Index bits = entry == tables.cols - 1 ? 1 : entry % 16;
    int sum = 0;
    for (int k = 0; k < 4; ++k) sum += (bits >> k & 1) != 0 ? four[k] : 0;
    tables.data[at] = sum;
  }
}

/// Puts a code that is nearer than the last of a sorted list behind all that are as near.
__device__ inline void insert_code(ScoredCode code, float* distances, Index* rows, Index count) {
  Index place = count - 1;
  for (int moved = warp_size; moved == warp_size; place -= moved) {
    const Index j = place - 1 - lane();
    const ScoredCode held = j >= 0 ? ScoredCode{distances[j], rows[j]} : code;
    const bool moves = code.distance < held.distance;
    __syncwarp();  // The tile has been read.
    if (moves) {
      distances[j + 1] = held.distance;
      rows[j + 1] = held.row;
    }
    moved = __popc(__ballot_sync(all_lanes, moves));
  }
  if (lane() == 0) {
    distances[place] = code.distance;
    rows[place] = code.row;
  }
  __syncwarp();
}

/// `lists` has a row for each part of each query, and no part is shorter than a list. Candidates
/// that are equally near come in the order of their rows. Neighbouring warps take the same part,
/// and so share its codes in the cache.
template <class Scorer>
__global__ void keep_nearest(Scorer score, Index candidates, Index parts, RankedCodes lists) {
  const Index queries = lists.rows.rows / parts;
  const Index count = lists.rows.cols;
  for (Index task = warp_in_grid(); task < lists.rows.rows; task += warps_in_grid()) {
    const Index query = task % queries;
    const Index part = task / queries;
    float* distances = lists.distances.row(query * parts + part);
    Index* rows = lists.rows.row(query * parts + part);
    for (Index j = lane(); j < count; j += warp_size) {
      distances[j] = HUGE_VALF;
      rows[j] = 0;
    }
    __syncwarp();

    float bound = HUGE_VALF;
    const Index end = (part + 1) * candidates / parts;
    for (Index first = part * candidates / parts; first < end; first += warp_size) {
      const Index i = first + lane();
      const ScoredCode own = i < end ? score(query, i) : ScoredCode{HUGE_VALF, 0};
      unsigned waiting = __ballot_sync(all_lanes, own.distance < bound);
      while (waiting != 0) {
        const int from = lowest_bit(waiting);
        const float distance = __shfl_sync(all_lanes, own.distance, from);
        insert_code({distance, __shfl_sync(all_lanes, own.row, from)}, distances, rows, count);
        bound = distances[count - 1];
        waiting = __ballot_sync(all_lanes, lane() > from && own.distance < bound);
      }
    }
  }
}

}  // namespace taskdict::kernels
