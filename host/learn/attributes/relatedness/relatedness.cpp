#include "learn/attributes/relatedness/relatedness.hpp"

#include <cmath>

#include "core/error.hpp"
#include "io/text.hpp"
#include "learn/attributes/relatedness/class_table.hpp"
#include "learn/attributes/relatedness/forms.hpp"
#include "learn/attributes/relatedness/hierarchy.hpp"
#include "learn/attributes/relatedness/neighbours.hpp"

namespace taskdict {
namespace {

Path required_file(const RelatednessOptions& options, const Path& folder, std::string_view source) {
  if (options.file.empty()) {
    throw input_error("relatedness.source: \"{}\" needs a file; name it in relatedness.file",
                      source);
  }
  return folder / options.file;
}

TargetSet required_labels(const TargetSet& all, std::span<const Index> training,
                          std::string_view source) {
  if (all.kind == TargetKind::none || all.kind == TargetKind::scores) {
    throw input_error(
        "relatedness.source: \"{}\" needs labels, but the samples have {}; \"neighbours\" and "
        "\"pairs\" need none",
        source, all.kind == TargetKind::none ? "none" : "scores");
  }
  return all.select(training).without_unused_names();
}

/// The least entry becomes 0, and 1 stays 1.
Matrix<double> stretched(Matrix<double> similarity, double power) {
  double least = 1;
  for (const double entry : similarity.values()) least = std::min(least, entry);
  if (least == 1) return similarity;
  for (double& entry : similarity.values()) entry = std::pow((entry - least) / (1 - least), power);
  return similarity;
}

Matrix<double> similarity_in_hierarchy(const RelatednessOptions& options, const Path& folder,
                                       const std::vector<std::string>& classes) {
  const Path file = required_file(options, folder, "hierarchy");
  const Hierarchy hierarchy = read_hierarchy(file);
  const std::vector<std::string> nodes =
      options.nodes.empty() ? classes : read_class_nodes(folder / options.nodes, classes);
  std::vector<std::string> missing;
  for (std::size_t c = 0; c < classes.size(); ++c) {
    if (hierarchy.contains(nodes[c])) continue;
    missing.push_back(nodes[c] == classes[c] ? nodes[c]
                                             : fmt::format("{} ({})", nodes[c], classes[c]));
  }
  if (!missing.empty()) {
    throw input_error(
        "{}: has no node named {}{}", file.string(), short_list(missing),
        options.nodes.empty() ? "; relatedness.nodes can name a table of each class's node" : "");
  }
  return stretched(with_error_context(file, [&] { return hierarchy.similarity(nodes); }),
                   options.power);
}

std::vector<RelatedPair> neighbour_pairs(const Matrix<float>& features, Index count,
                                         Communicator& ranks) {
  const Matrix<Index> nearest = nearest_neighbours(features, count, ranks);
  std::vector<RelatedPair> pairs;
  for (Index i = 0; i < nearest.rows(); ++i) {
    for (const Index j : nearest.row(i)) pairs.push_back({i, j});
  }
  return pairs;
}

/// The pairs of two training samples, numbered by their places in `training`.
std::vector<RelatedPair> training_pairs(std::vector<RelatedPair> pairs, Index all_samples,
                                        std::span<const Index> training) {
  std::vector<Index> places(all_samples, -1);
  for (Index i = 0; i < std::ssize(training); ++i) places[training[i]] = i;
  for (RelatedPair& pair : pairs) pair = {places[pair.first], places[pair.second], pair.weight};
  std::erase_if(pairs, [](const RelatedPair& pair) { return pair.first < 0 || pair.second < 0; });
  return pairs;
}

}  // namespace

std::unique_ptr<Relatedness> make_relatedness(const RelatednessOptions& options, const Path& folder,
                                              const TargetSet& all, Index all_samples,
                                              std::span<const Index> training,
                                              const Matrix<float>& features, Communicator& ranks) {
  const Index samples = std::ssize(training);
  switch (options.source) {
    case RelatednessSource::labels:
      if (all.kind == TargetKind::none) return relate_by_pairs(samples, {});
      return relate_by_equality(all.select(training));
    case RelatednessSource::overlap:
      return relate_by_classes(required_labels(all, training, "overlap"), {});
    case RelatednessSource::hierarchy: {
      const TargetSet targets = required_labels(all, training, "hierarchy");
      return relate_by_classes(targets, similarity_in_hierarchy(options, folder, targets.names));
    }
    case RelatednessSource::matrix: {
      const TargetSet targets = required_labels(all, training, "matrix");
      const Path file = required_file(options, folder, "matrix");
      return relate_by_classes(targets, read_class_table(file, all.names, targets.names));
    }
    case RelatednessSource::neighbours:
      return relate_by_pairs(samples, neighbour_pairs(features, options.neighbours, ranks));
    case RelatednessSource::pairs: {
      const Path file = required_file(options, folder, "pairs");
      return relate_by_pairs(samples,
                             training_pairs(read_pairs(file, all_samples), all_samples, training));
    }
  }
  throw std::invalid_argument("make_relatedness: unknown source");
}

}  // namespace taskdict
