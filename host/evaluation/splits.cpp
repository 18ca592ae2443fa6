#include "evaluation/splits.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "evaluation/classes.hpp"

namespace taskdict {

void deal(std::vector<Index> members, const SplitSizes& sizes, Random& random, Split& split) {
  const Index total = std::ssize(members);
  const auto count = [total](double size, Index most) -> Index {
    if (size == 0 || size >= 1) return std::llround(size);
    return std::min<Index>(std::max(1LL, std::llround(size * total)), std::max<Index>(most, 0));
  };
  const Index test = count(sizes.test, total - 1);
  const Index validation = count(sizes.validation, total - test - 1);
  const Index rest = total - test - validation;
  const Index train = std::max<Index>(sizes.train == 0 ? rest : count(sizes.train, rest), 1);
  if (train > rest) {
    throw InputError("has {} samples, too few for {} to train, {} to validate and {} to test",
                     total, train, validation, test);
  }

  // Testing comes first, so that runs with different training sizes meet the same test samples.
  random.shuffle(members);
  auto next = members.begin();
  for (const auto& [part, size] :
       {std::pair(&split.test, test), {&split.validation, validation}, {&split.train, train}}) {
    part->insert(part->end(), next, next + size);
    next += size;
  }
}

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
