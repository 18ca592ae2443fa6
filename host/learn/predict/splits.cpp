#include "learn/predict/splits.hpp"

#include <algorithm>
#include <cmath>

#include "core/classes.hpp"
#include "core/error.hpp"

namespace taskdict {
namespace {

Split ascending(Split split) {
  for (auto* part : {&split.train, &split.validation, &split.test}) std::ranges::sort(*part);
  return split;
}

}  // namespace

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
    throw input_error("has {} samples, too few for {} to train, {} to validate and {} to test",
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

Split split_within_classes(std::span<const int> labels, Index train_per_class, Random random,
                           Index validation_per_class) {
  Split split;
  for (std::vector<Index>& members : members_by_class(labels)) {
    random.shuffle(members);
    const Index spare = std::max<Index>(std::ssize(members) - 2, 0);
    const Index train = std::min(spare, train_per_class);
    const Index validation = std::min(spare - train, validation_per_class);
    const auto train_end = members.begin() + train;
    const auto validation_end = train_end + (validation > 1 ? validation : 0);
    split.train.insert(split.train.end(), members.begin(), train_end);
    split.validation.insert(split.validation.end(), train_end, validation_end);
    split.test.insert(split.test.end(), validation_end, members.end());
  }
  return ascending(std::move(split));
}

Split split_between_classes(std::span<const int> labels, Index train_classes, Random random,
                            Index validation_classes) {
  std::vector<std::vector<Index>> classes = members_by_class(labels);
  random.shuffle(classes);
  Split split;
  Index dealt = 0;
  for (const std::vector<Index>& members : classes) {
    std::vector<Index>* part = &split.test;
    if (members.size() > 1 && ++dealt <= train_classes + validation_classes) {
      part = dealt <= train_classes ? &split.train : &split.validation;
    }
    part->insert(part->end(), members.begin(), members.end());
  }
  if (dealt < train_classes + validation_classes + 2) {
    throw input_error(
        "{} classes have two samples or more, too few for {} to train, {} to validate and 2 to "
        "test",
        dealt, train_classes, validation_classes);
  }
  return ascending(std::move(split));
}

}  // namespace taskdict
