#include "evaluation/splits.hpp"

#include <algorithm>

#include "evaluation/classes.hpp"

namespace taskdict {

Split split_within_classes(std::span<const int> labels, Index train_per_class, Random random) {
  Split split;
  for (std::vector<Index>& members : members_by_class(labels)) {
    random.shuffle(members);
    const auto cut =
        members.begin() + std::clamp<Index>(std::ssize(members) - 2, 0, train_per_class);
    split.train.insert(split.train.end(), members.begin(), cut);
    split.test.insert(split.test.end(), cut, members.end());
  }
  std::ranges::sort(split.train);
  std::ranges::sort(split.test);
  return split;
}

}  // namespace taskdict
