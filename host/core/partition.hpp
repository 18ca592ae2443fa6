// Which rank takes which piece of work. Each function returns this rank's places, in rising order.
#pragma once

#include "core/bytes.hpp"
#include "core/communicator.hpp"

namespace taskdict {

/// The cost of working on each file: its size as rank 0 finds it, so that all ranks deal alike.
std::vector<double> file_costs(std::span<const Path> files, Communicator& ranks);

/// Consecutive items, in the order of the ranks, of about equal total cost.
std::vector<Index> partition_in_order(std::span<const double> costs, const Communicator& ranks);

/// The costliest item first, and each to the rank that has least so far. The last rank to finish is
/// then at most a third later than it need be (Graham's bound).
std::vector<Index> partition_evenly(std::span<const double> costs, const Communicator& ranks);

}  // namespace taskdict
