#pragma once

#include <span>
#include <vector>

#include "core/random.hpp"

namespace taskdict {

/// Sample numbers, ascending.
struct Split {
  std::vector<Index> train;
  std::vector<Index> test;
};

/// Trains on `train_per_class` random samples of each class. A small class trains on fewer, to keep
/// two for testing: a query and something to find.
Split split_within_classes(std::span<const int> labels, Index train_per_class, Random random);

}  // namespace taskdict
