#include "report/examples.hpp"

#include "core/classes.hpp"
#include "core/parallel.hpp"
#include "learn/shapes/keys.hpp"

namespace taskdict::report {
namespace {

constexpr Index spaced_count = 3;
constexpr Index shapes_in_memory = 32;

std::map<ShapeMethod, Matrix<double>> all_bags(Backend& backend, const TestedShapes& tested) {
  const Index count = std::ssize(tested.shapes);
  std::map<ShapeMethod, Matrix<double>> bags;
  for (const auto& [method, model] : tested.models) {
    if (!tested.bags.contains(method)) bags[method] = {count, model.dictionary.rows()};
  }
  for (Index first = 0; first < count && !bags.empty(); first += shapes_in_memory) {
    std::vector<DescriptorSet> shapes(std::min(shapes_in_memory, count - first));
    parallel_for(std::ssize(shapes), [&](Index i) { shapes[i] = tested.load(first + i); });
    for (auto& [method, rows] : bags) {
      const auto encoded = encode_shapes(backend, tested.models.at(method), pointers_to(shapes));
      std::ranges::copy(encoded.values(), &rows(first, 0));
    }
  }
  bags.insert(tested.bags.begin(), tested.bags.end());
  return bags;
}

}  // namespace

ExampleShapes::ExampleShapes(Backend& backend, const TestedShapes& tested)
    : shapes_(tested.shapes), bags_(all_bags(backend, tested)) {
  for (const auto& [method, rows] : bags_) metrics_[method] = Metric::l1;
  for (const auto& [method, model] : tested.models) metrics_[method] = model.distance();
  std::vector<std::string> labels;
  labels.reserve(shapes_.size());
  for (const ShapeEntry& shape : shapes_) labels.push_back(shape.label);
  classes_ = number_classes(labels);

  const std::vector<Index> all = numbers_between(0, std::ssize(shapes_));
  database_ = tested.database.empty() ? all : tested.database;
  std::ranges::sort(database_);
  queries_ = tested.queries.empty() ? all : tested.queries;
  std::erase_if(queries_, [&](Index query) { return relevant_count(query) == 0; });
  std::ranges::sort(queries_, {}, [&](Index query) { return std::pair(classes_[query], query); });
}

bool ExampleShapes::is_relevant(Index query, Index shape) const {
  return shape != query && classes_[shape] == classes_[query] && !shapes_[query].label.empty();
}

Index ExampleShapes::relevant_count(Index query) const {
  return std::ranges::count_if(database_, [&](Index shape) { return is_relevant(query, shape); });
}

double ExampleShapes::distance_between(ShapeMethod method, Index a, Index b) const {
  const Matrix<double>& rows = bags_.at(method);
  return distance(rows.row(a), rows.row(b), metrics_.at(method));
}

std::vector<Match> ExampleShapes::top_matches(ShapeMethod method, Index query) const {
  std::vector<Match> matches;
  for (const Index shape : database_) {
    if (shape != query) matches.push_back({shape, distance_between(method, query, shape)});
  }
  const auto end = matches.begin() + std::min(matches_shown, std::ssize(matches));
  std::ranges::partial_sort(matches, end, {},
                            [](const Match& m) { return std::pair(m.distance, m.sample); });
  return {matches.begin(), end};
}

std::vector<Index> ExampleShapes::spaced_queries() const {
  std::vector<Index> spaced(std::min(spaced_count, std::ssize(queries_)));
  for (std::size_t k = 0; k < spaced.size(); ++k) {
    spaced[k] = queries_[(2 * k + 1) * queries_.size() / (2 * spaced.size())];
  }
  return spaced;
}

std::optional<Index> ExampleShapes::hardest_query() const {
  std::vector<Index> misses(queries_.size());
  parallel_for(std::ssize(queries_), [&](Index i) {
    const Index query = queries_[i];
    misses[i] = std::min(matches_shown, relevant_count(query)) * std::ssize(bags_);
    for (const auto& [method, rows] : bags_) {
      for (const Match& match : top_matches(method, query)) {
        misses[i] -= is_relevant(query, match.sample) ? 1 : 0;
      }
    }
  });
  const auto most = std::ranges::max_element(misses);
  if (most == misses.end() || *most == 0) return std::nullopt;
  return queries_[most - misses.begin()];
}

std::optional<std::array<Index, 3>> ExampleShapes::triplet() const {
  if (queries_.empty()) return std::nullopt;
  const Index anchor = spaced_queries().front();
  std::vector<Index> next = database_;
  std::erase(next, anchor);
  std::ranges::rotate(next, std::ranges::upper_bound(next, anchor));
  const auto is_positive = [&](Index shape) { return is_relevant(anchor, shape); };
  const auto negative = std::ranges::find_if_not(next, is_positive);
  if (negative == next.end()) return std::nullopt;
  return {{anchor, *std::ranges::find_if(next, is_positive), *negative}};
}

std::string method_name(ShapeMethod method) {
  return name_of(method, shape_method_names());
}

}  // namespace taskdict::report
