// Exact nearest neighbours among real vectors.
#pragma once

#include "linalg/top_k.hpp"
#include "search/metric.hpp"
#include "taskdict/matrix.hpp"

namespace taskdict {

/// The `count` vectors nearest to each query, or all if there are fewer. Distances are summed in
/// float64, as `evaluate` sums them. Throws std::invalid_argument if `count` is negative or the
/// widths differ.
Neighbours<double> nearest_vectors(ConstView queries, ConstView vectors, Metric metric,
                                   Index count);

/// Likewise, but each query ranks only the vectors that its row of `candidates` numbers.
Neighbours<double> rerank(ConstView queries, ConstView vectors, MatrixView<Index> candidates,
                          Metric metric, Index count);

}  // namespace taskdict
