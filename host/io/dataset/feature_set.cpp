#include "io/dataset/feature_set.hpp"

#include <cmath>
#include <map>
#include <set>

#include "core/error.hpp"
#include "core/row_partition.hpp"
#include "io/array/matrix_file.hpp"
#include "io/dataset/label_table.hpp"
#include "io/dataset/labels.hpp"
#include "io/table.hpp"
#include "io/text.hpp"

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
  throw input_error("{}: no such file; {} holds {}. Set {}", path.string(), folder.string(),
                    describe_contents(folder), advice);
}

TargetSet scores_in(const Array<float>& array, const std::string& source) {
  TargetSet targets{TargetKind::scores, {}, {}, {}};
  for (const std::string& label : array.labels) {
    targets.scores.push_back(static_cast<float>(parse_real(label).value_or(NAN)));
    if (std::isfinite(targets.scores.back())) continue;
    throw input_error("{}: the score of sample {} (counting from 1) is {}, not a finite number",
                      source, targets.scores.size(), excerpt(label));
  }
  if (array.is_libsvm()) return targets;

  const Matrix<float>& scores = array.numbers;
  if (scores.rows() > 1 && scores.cols() > 1) {
    const bool is_split = scores.cols() == 2 && MatrixSource(source).format == MatrixSource::text;
    throw input_error("{}: scores must be one row or one column, but this is {} x {}{}", source,
                      scores.rows(), scores.cols(), is_split ? decimal_comma_advice : "");
  }
  targets.scores.assign(scores.values().begin(), scores.values().end());
  return targets;
}

std::vector<Index> label_sizes(const TargetSet& targets) {
  std::vector<Index> sizes(targets.names.size());
  for (const std::vector<int>& own : targets.labels) {
    for (const int label : own) ++sizes[label];
  }
  return sizes;
}

/// Scores, or lines that hold an id or a file name, would read as a class for each sample.
void require_recurring_labels(const TargetSet& targets, const std::string& source) {
  constexpr Index fewest_to_tell = 20;
  const Index samples = std::ssize(targets.labels);
  if (samples < fewest_to_tell) return;
  const auto is_fraction = [](const std::string& name) {
    const auto number = parse_real(name);
    return number && *number != std::trunc(*number);
  };
  if (2 * std::ranges::count_if(targets.names, is_fraction) > samples) {
    throw input_error(
        "{}: these {} different numbers look like scores; name the file in data.scores", source,
        targets.names.size());
  }
  if (std::ranges::count(label_sizes(targets), 1) >= samples) {
    throw input_error(
        "{}: every sample has a label of its own. Head a table's columns 'id,label', or name a "
        "file of scores in data.scores",
        source);
  }
}

/// What to add to the message for a wrong count, if the first line may be the cause.
std::string header_advice(const TargetSet& targets, FeatureShape shape) {
  if (!shape.fits(std::ssize(targets.labels) - 1) || targets.labels[0].empty()) return "";
  const int first = targets.labels[0][0];
  if (label_sizes(targets)[first] > 1) return "";
  return fmt::format("; if {} is a header, remove it or change it to 'label'",
                     excerpt(targets.names[first]));
}

/// The file of the labels or scores, which `features` may be itself.
std::string target_source(const Path& folder, const FeatureFiles& files, bool is_libsvm) {
  if (!files.scores.empty()) {
    return existing_source(folder, files.scores, "data.scores to the file of scores");
  }
  std::error_code ignored;
  if (is_libsvm && files.labels == FeatureFiles().labels &&
      !std::filesystem::exists(std::filesystem::symlink_status(folder / files.labels, ignored))) {
    return folder / files.features;
  }
  return existing_source(folder, files.labels,
                         "data.labels to the file of labels, or to \"\" if there are none; or "
                         "data.scores to a file of scores");
}

void take_share(OpenMatrix stored, bool is_turned, const Communicator& ranks, FeatureSet& set) {
  const Index samples = is_turned ? stored.cols() : stored.rows();
  const Index first = ranks.first_of(ranks.own(), samples);
  const Index count = ranks.first_of(ranks.own() + 1, samples) - first;
  set.features = std::move(stored).take(first, count, is_turned);
  set.rows_elsewhere = samples - count;
}

using KnownClasses = std::map<std::string, int>;

/// A line is a class, or its number in the list and then the class.
std::string class_on(const TableRow& row, const KnownClasses& known, const Path& file) {
  const std::string& first = row.cells[0];
  if (row.cells.size() == 2 && parse_integer<Index>(first)) return row.cells[1];
  if (row.cells.size() > 1) {
    throw input_error("{}: line {}: has {} cells, but the list must have a class a line",
                      file.string(), row.line, row.cells.size());
  }
  const std::size_t gap = first.find_first_of(" \t");
  const bool is_numbered =
      gap != first.npos && !known.contains(first) && parse_integer<Index>(first.substr(0, gap));
  return is_numbered ? std::string(trim(first.substr(gap))) : first;
}

std::vector<std::string> read_class_list(const Path& file, const KnownClasses& known) {
  if (MatrixSource(file).format != MatrixSource::text) return read_labels(file);
  const std::vector<TableRow> rows = TableReader(file, TableReader::one_column).all_rows();
  const auto is_known = [&](const std::string& cell) { return known.contains(cell); };
  const auto layout = find_label_layout(rows, file);
  if (layout && layout->first_row > 0 &&
      std::ranges::none_of(rows[layout->first_row - 1].cells, is_known)) {
    return read_labels(file);
  }
  if (rows.empty()) throw input_error("{}: lists no classes", file.string());
  std::vector<std::string> classes(rows.size());
  std::ranges::transform(rows, classes.begin(),
                         [&](const TableRow& row) { return class_on(row, known, file); });
  return classes;
}

KnownClasses numbered_names(const TargetSet& targets, const std::string& source) {
  if (targets.labels.empty()) {
    throw input_error("{}: lists classes, but the samples have no labels", source);
  }
  KnownClasses known;
  for (int label = 0; const std::string& name : targets.names) known[name] = label++;
  return known;
}

}  // namespace

TargetSet read_labels_for(const std::string& source, FeatureShape shape) {
  if (MatrixSource(source).format != MatrixSource::text) return read_label_matrix(source, shape);
  if (is_cla_file(source)) return number_labels(read_labels(source));
  return read_label_text(source, shape);
}

FeatureSet read_feature_set(const Path& folder, const FeatureFiles& files,
                            const Communicator& ranks) {
  if (std::error_code ignored; !std::filesystem::is_directory(folder, ignored)) {
    throw input_error("{}: not a folder", folder.string());
  }
  const std::string features =
      existing_source(folder, files.features, "data.features to the matrix of features");
  OpenMatrix matrix(features, ranks.count() > 1);
  const Array<float>& stored = matrix.array();
  FeatureSet set;
  const bool has_scores = !files.scores.empty();
  if (!has_scores && files.labels.empty()) {
    take_share(std::move(matrix), false, ranks, set);
    return set;
  }

  const bool is_libsvm = stored.is_libsvm();
  const Index rows = matrix.rows();
  const Index cols = matrix.cols();
  const FeatureShape shape{rows, is_libsvm ? rows : cols};
  const std::string targets = target_source(folder, files, is_libsvm);
  const bool is_own = is_libsvm && targets == features;
  if (has_scores) {
    set.targets =
        is_own ? scores_in(stored, targets) : scores_in(read_array<float>(targets), targets);
  } else {
    set.targets = is_own ? stored_labels(stored.labels, targets) : read_labels_for(targets, shape);
  }
  const Index count = has_scores ? std::ssize(set.targets.scores) : std::ssize(set.targets.labels);
  if (!shape.fits(count)) {
    throw input_error(
        "{}: has {} for {} samples, but {} is {} x {}, so {}{}", targets,
        has_scores ? "scores" : "labels", count, features, rows, cols,
        is_libsvm ? "the counts differ" : "neither its rows nor its columns can be the samples",
        header_advice(set.targets, shape));
  }
  set.targets = with_label_case(std::move(set.targets), files.label_case, targets);
  require_recurring_labels(set.targets, targets);
  take_share(std::move(matrix), count != rows, ranks, set);
  set.may_be_turned = !is_libsvm && rows == cols;
  return set;
}

std::vector<Index> places_among(const FeatureRows& set, std::span<const Index> samples,
                                Communicator& ranks) {
  const RowPartition share(set.features.rows, ranks);
  if (share.total() != set.samples())
    throw std::invalid_argument("places_among: the ranks do not hold the shares of one set");
  if (ranks.count() > 1 && !std::ranges::is_sorted(samples))
    throw std::invalid_argument("places_among: several ranks need the samples in rising order");
  return share.places_of(samples);
}

std::vector<std::string> listed_classes(const TargetSet& targets, const Path& file) {
  std::vector<std::string> names =
      read_class_list(file, numbered_names(targets.without_unused_names(), file.string()));
  for (std::string& name : names) name = plain_name(name);
  return names;
}

std::vector<Index> samples_labelled(const TargetSet& targets, const std::vector<std::string>& names,
                                    const std::string& source) {
  const TargetSet used = targets.without_unused_names();
  const KnownClasses known = numbered_names(used, source);

  std::set<int> listed;
  std::vector<std::string> unknown;
  for (const std::string& name : names) {
    if (const auto found = known.find(plain_name(name)); found != known.end()) {
      listed.insert(found->second);
    } else {
      unknown.push_back(excerpt(name));
    }
  }
  if (!unknown.empty()) {
    throw input_error("{}: no sample is labelled {}; the labels are {}", source,
                      short_list(unknown), short_list(used.names));
  }

  std::vector<Index> samples;
  for (Index i = 0; i < std::ssize(used.labels); ++i) {
    const auto is_listed = [&](int label) { return listed.contains(label); };
    if (std::ranges::any_of(used.labels[i], is_listed)) samples.push_back(i);
  }
  return samples;
}

std::vector<Index> samples_of_classes(const TargetSet& targets, const Path& file) {
  return samples_labelled(targets, listed_classes(targets, file), file.string());
}

}  // namespace taskdict
