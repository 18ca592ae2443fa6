#include "learn/shapes/sampler.hpp"

#include "core/classes.hpp"
#include "core/error.hpp"
#include "core/parallel.hpp"

namespace taskdict {
namespace {

constexpr Index least_per_class = 4;

std::vector<Index> choose_shapes(std::span<const int> labels, Index limit, Random& random) {
  if (std::ssize(labels) <= limit) return numbers_between(0, std::ssize(labels));
  std::vector<Index> chosen;
  std::vector<std::vector<Index>> classes = members_by_class(labels);
  std::erase_if(classes, [](const auto& members) { return members.empty(); });
  random.shuffle(classes);
  // Classes of one shape give only negatives, so the first class must be a larger one.
  std::iter_swap(classes.begin(),
                 std::ranges::find_if(classes, [](const auto& of) { return of.size() > 1; }));

  const Index share = std::min(limit / 2, std::max(least_per_class, limit / std::ssize(classes)));
  for (std::vector<Index>& members : classes) {
    random.shuffle(members);
    const Index count = std::min({share, std::ssize(members), limit - std::ssize(chosen)});
    chosen.insert(chosen.end(), members.begin(), members.begin() + count);
  }
  return chosen;
}

}  // namespace

void require_triplets(std::span<const int> labels) {
  Index classes = 0;
  Index largest = 0;
  for (const std::vector<Index>& members : members_by_class(labels)) {
    classes += members.empty() ? 0 : 1;
    largest = std::max(largest, std::ssize(members));
  }
  if (classes < 2 || largest < 2) {
    throw input_error(
        "supervised training needs two shapes of one class and one of another, but the training "
        "set has {} shape(s) in {} class(es)",
        labels.size(), classes);
  }
}

Draw draw_batch(const TrainingSet& set, const TrainingOptions& options, Random random) {
  const std::vector<Index> chosen = choose_shapes(set.labels, options.shapes, random);
  Draw draw{std::vector<DescriptorSet>(chosen.size()), std::vector<int>(chosen.size())};
  parallel_for(std::ssize(chosen), [&](Index i) {
    const DescriptorSet& shape = *set.shapes[chosen[i]];
    Random own = random.fork("vertices", i);
    draw.shapes[i] = options.vertices == 0 ? shape : sample_vertices(shape, options.vertices, own);
    draw.labels[i] = set.labels[chosen[i]];
  });
  return draw;
}

}  // namespace taskdict
