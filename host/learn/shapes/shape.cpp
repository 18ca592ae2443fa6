#include "learn/shapes/shape.hpp"

#include <numeric>

#include "core/classes.hpp"
#include "core/error.hpp"
#include "core/parallel.hpp"
#include "learn/predict/splits.hpp"
#include "linalg/algebra.hpp"

namespace taskdict {
namespace {

// Systematic sampling: lay the weights end to end, and take `count` evenly spaced points from a
// random offset. Neighbours in a file tend to be neighbours on the surface, so this covers it more
// evenly than independent draws. The result is ascending, and repeats a vertex of large area.
std::vector<Index> draw_by_area(std::span<const float> weights, Index count, Random& random) {
  const double offset = random.uniform();  // Drawn in any case, so that ranks stay in step.
  if (count == 0) return {};
  const double spacing = std::accumulate(weights.begin(), weights.end(), 0.0) / count;
  std::vector<Index> drawn(count);
  Index vertex = 0;
  double end = weights[0];
  for (Index i = 0; i < count; ++i) {
    while (end <= (i + offset) * spacing && vertex + 1 < std::ssize(weights)) {
      end += weights[++vertex];
    }
    drawn[i] = vertex;
  }
  return drawn;
}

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

std::vector<const DescriptorSet*> pointers_to(std::span<const DescriptorSet> shapes) {
  std::vector<const DescriptorSet*> pointers;
  for (const DescriptorSet& shape : shapes) pointers.push_back(&shape);
  return pointers;
}

DescriptorSet make_shape(ConstView descriptors, std::span<const double> areas) {
  const double total = std::accumulate(areas.begin(), areas.end(), 0.0);
  std::vector<Index> kept;
  std::vector<float> weights;
  for (Index i = 0; i < descriptors.rows; ++i) {
    if (areas[i] == 0) continue;
    kept.push_back(i);
    weights.push_back(static_cast<float>(areas[i] / total));
  }
  return {select_rows(descriptors, kept), std::move(weights)};
}

DescriptorSet sample_vertices(const DescriptorSet& shape, Index count, Random& random) {
  if (shape.descriptors.rows() <= count) return shape;
  std::vector<Index> kept;
  std::vector<float> weights;
  for (const Index vertex : draw_by_area(shape.weights, count, random)) {
    if (kept.empty() || kept.back() != vertex) {
      kept.push_back(vertex);
      weights.push_back(0);
    }
    weights.back() += 1.0F / count;
  }
  return {shape.descriptors.select_rows(kept), std::move(weights)};
}

Matrix<float> sample_descriptors(DescriptorSets shapes, Index count, Random& random) {
  const Index shape_count = std::ssize(shapes);
  const auto rows_from = [&](Index s) {
    return shapes[s]->weights.empty() ? 0 : (s + 1) * count / shape_count - s * count / shape_count;
  };
  Index rows = 0;
  for (Index s = 0; s < shape_count; ++s) rows += rows_from(s);
  Matrix<float> sample(rows, shapes.front()->descriptors.cols());
  for (Index s = 0, row = 0; s < shape_count; ++s) {
    for (const Index vertex : draw_by_area(shapes[s]->weights, rows_from(s), random)) {
      std::ranges::copy(shapes[s]->descriptors.row(vertex), sample.row(row++).begin());
    }
  }
  return sample;
}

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

ShapeSample draw_batch(const TrainingSet& set, const TrainingOptions& options, Random random) {
  const std::vector<Index> chosen = choose_shapes(set.labels, options.shapes, random);
  ShapeSample sample{{select_items(set.shapes, chosen), select_items(set.labels, chosen)}, {}};
  sample.cut.resize(chosen.size());
  parallel_for(std::ssize(chosen), [&](Index i) {
    const DescriptorSet*& shape = sample.set.shapes[i];
    if (options.vertices == 0 || shape->descriptors.rows() <= options.vertices) return;
    Random own = random.fork("vertices", i);
    sample.cut[i] = std::make_unique<DescriptorSet>(sample_vertices(*shape, options.vertices, own));
    shape = sample.cut[i].get();
  });
  return sample;
}

}  // namespace taskdict
