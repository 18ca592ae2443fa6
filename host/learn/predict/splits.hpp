#pragma once

#include <span>
#include <vector>

#include "core/random.hpp"

namespace taskdict {

/// Sample numbers, ascending.
struct Split {
  std::vector<Index> train;
  std::vector<Index> validation;
  std::vector<Index> test;
};

/// Each is a share if below 1, and otherwise a count. `train` = 0 takes all the rest.
struct SplitSizes {
  double train = 0;
  double validation = 0;
  double test = 0;
};

/// Adds the shuffled `members` to the parts of `split`. Shares leave at least one member for
/// training; counts that the members cannot fill throw InputError.
void deal(std::vector<Index> members, const SplitSizes& sizes, Random& random, Split& split);

/// The items at these positions.
template <class Items>
auto select_items(const Items& items, std::span<const Index> positions) {
  std::vector<typename Items::value_type> selected;
  selected.reserve(positions.size());
  for (const Index position : positions) selected.push_back(items[position]);
  return selected;
}

/// Trains on `train_per_class` random samples of each class. A small class trains on fewer, to keep
/// two for testing: a query and something to find. Validation takes its samples from the others,
/// likewise fewer to keep two, and none rather than one.
Split split_within_classes(std::span<const int> labels, Index train_per_class, Random random,
                           Index validation_per_class = 0);

/// Deals whole classes to training and validation, and the rest to testing. A class of one sample
/// is always tested on. Throws InputError unless two larger classes are left for that.
Split split_between_classes(std::span<const int> labels, Index train_classes, Random random,
                            Index validation_classes = 0);

}  // namespace taskdict
