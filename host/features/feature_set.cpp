#include "features/feature_set.hpp"

#include <cmath>

#include "core/error.hpp"
#include "features/label_files.hpp"
#include "features/label_names.hpp"
#include "files/labels.hpp"
#include "files/matrix_file.hpp"
#include "files/matrix_source.hpp"
#include "files/text.hpp"

namespace taskdict {
namespace {

std::string describe_contents(const Path& folder) {
  std::vector<std::string> names;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
    const std::string name = entry.path().filename();
    if (!name.starts_with('.')) names.push_back(entry.is_directory(ignored) ? name + "/" : name);
  }
  std::ranges::sort(names, in_natural_order);
  return names.empty() ? "nothing" : short_list(names);
}

std::string existing_source(const Path& folder, const std::string& name, std::string_view advice) {
  const std::string source = folder / name;
  const Path path = MatrixSource(source).path;
  std::error_code ignored;
  if (std::filesystem::exists(path, ignored) && !std::filesystem::is_directory(path, ignored)) {
    return source;
  }
  throw InputError("{}: no such file; {} holds {}. Set {}", path.string(), folder.string(),
                   describe_contents(folder), advice);
}

Targets read_scores(const std::string& source) {
  const Matrix<float> scores = read_matrix<float>(source);
  if (scores.rows() > 1 && scores.cols() > 1) {
    throw InputError("{}: scores must be one row or one column, but this is {} x {}", source,
                     scores.rows(), scores.cols());
  }
  return {TargetKind::scores, {}, {}, {scores.values().begin(), scores.values().end()}};
}

std::vector<Index> label_sizes(const Targets& targets) {
  std::vector<Index> sizes(targets.names.size());
  for (const std::vector<int>& own : targets.labels) {
    for (const int label : own) ++sizes[label];
  }
  return sizes;
}

/// Scores, or lines that hold an id or a file name, would read as a class for each sample.
void require_recurring_labels(const Targets& targets, const std::string& source) {
  constexpr Index fewest_to_tell = 20;
  const Index samples = std::ssize(targets.labels);
  if (samples < fewest_to_tell) return;
  const auto is_fraction = [](const std::string& name) {
    const auto number = parse_real(name);
    return number && *number != std::trunc(*number);
  };
  if (2 * std::ranges::count_if(targets.names, is_fraction) > samples) {
    throw InputError(
        "{}: these {} different numbers look like scores; name the file in data.scores", source,
        targets.names.size());
  }
  if (std::ranges::count(label_sizes(targets), 1) >= samples) {
    throw InputError(
        "{}: every sample has a label of its own. Head a table's columns 'id,label', or name a "
        "file of scores in data.scores",
        source);
  }
}

/// What to add to the message for a wrong count, if the first line may be the cause.
std::string header_advice(const Targets& targets, FeatureShape shape) {
  if (!shape.fits(std::ssize(targets.labels) - 1) || targets.labels[0].empty()) return "";
  const int first = targets.labels[0][0];
  if (label_sizes(targets)[first] > 1) return "";
  return fmt::format("; if {} is a header, remove it or change it to 'label'",
                     excerpt(targets.names[first]));
}

}  // namespace

Targets read_labels_for(const std::string& source, FeatureShape shape) {
  if (MatrixSource(source).format != MatrixSource::text) return read_label_matrix(source, shape);
  if (extension_of(source) == ".cla") return number_labels(read_labels(source));
  return read_label_text(source, shape);
}

FeatureSet read_feature_set(const Path& folder, const FeatureFiles& files) {
  if (std::error_code ignored; !std::filesystem::is_directory(folder, ignored)) {
    throw InputError("{}: not a folder", folder.string());
  }
  const std::string features =
      existing_source(folder, files.features, "data.features to the matrix of features");
  const bool has_scores = !files.scores.empty();
  if (!has_scores && files.labels.empty()) return {read_matrix<float>(features), {}};
  const std::string targets =
      has_scores ? existing_source(folder, files.scores, "data.scores to the file of scores")
                 : existing_source(folder, files.labels,
                                   "data.labels to the file of labels, or to \"\" if there are "
                                   "none; or data.scores to a file of scores");

  FeatureSet set{read_matrix<float>(features), {}};
  const FeatureShape shape{set.features.rows(), set.features.cols()};
  set.targets = has_scores ? read_scores(targets) : read_labels_for(targets, shape);
  const Index count = has_scores ? std::ssize(set.targets.scores) : std::ssize(set.targets.labels);
  if (!shape.fits(count)) {
    throw InputError("{}: has {} for {} samples, but {} is {} x {}{}", targets,
                     has_scores ? "scores" : "labels", count, features, shape.rows, shape.cols,
                     header_advice(set.targets, shape));
  }
  require_recurring_labels(set.targets, targets);
  if (count != shape.rows) set.features = set.features.transposed();
  return set;
}

}  // namespace taskdict
