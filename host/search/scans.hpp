// The inner loop of a search among real vectors, compiled for each instruction set.
#pragma once

#include "contract/matrix_view.hpp"
#include "search/metric.hpp"

namespace taskdict::search {

/// From the query to each of the vectors, summed in float32 and in any order. Under Hamming's
/// metric they are 0, which rules no vector out.
void rough_distances(const float* query, ConstView vectors, Metric metric, float* distances);

}  // namespace taskdict::search
