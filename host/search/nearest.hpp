// Exact nearest neighbours, among packed binary codes and among real vectors.
#pragma once

#include "contract/assignment.hpp"
#include "search/metric.hpp"
#include "taskdict/matrix.hpp"

namespace taskdict {

/// Both are queries × count, nearest first. Of equally near rows, the lower comes first.
template <class Distance>
struct Neighbours {
  Matrix<Index> rows;  ///< In the collection.
  Matrix<Distance> distances;
};

using NearestCodes = Neighbours<int>;  ///< Distances in bits.

/// The `count` codes nearest to each query in Hamming distance, or all if there are fewer.
/// Throws std::invalid_argument if `count` is negative or the widths differ.
NearestCodes nearest_codes(ConstBitView queries, ConstBitView codes, Index count);

/// The `count` vectors nearest to each query, or all if there are fewer. Distances are summed in
/// float64, as `evaluate` sums them. Throws std::invalid_argument if `count` is negative or the
/// widths differ.
Neighbours<double> nearest_vectors(ConstView queries, ConstView vectors, Metric metric,
                                   Index count);

/// Likewise, but each query ranks only the vectors that its row of `candidates` numbers.
Neighbours<double> rerank(ConstView queries, ConstView vectors, MatrixView<Index> candidates,
                          Metric metric, Index count);

}  // namespace taskdict
