#pragma once

#include "core/random.hpp"
#include "core/row_partition.hpp"

namespace taskdict {

/// What each rank gave, in their order.
std::vector<double> from_each_rank(double own, Communicator& ranks);

/// Draws `count` samples, each in proportion to its weight. After a draw, every weight is capped at
/// the squared distance to that sample, so that the next draw lands elsewhere. Each rank gives its
/// `share` of the samples and weights, and all get the seeds.
Matrix<float> draw_seeds(ConstView samples, std::vector<double> weights, Index count,
                         Random& random, const RowPartition& share);

/// `count` rows of `samples` that lie far apart, by the seeding of k-means++.
Matrix<float> spread_seeds(ConstView samples, Index count, Random& random,
                           Communicator& ranks = alone());

/// The same for the directions of signals. Unlike descriptors they differ in norm, and two that lie
/// far apart may be the same atom.
Matrix<float> spread_directions(ConstView signals, Index count, Random random,
                                Communicator& ranks = alone());

}  // namespace taskdict
