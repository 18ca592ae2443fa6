#include "io/dataset/feature_set.hpp"

#include <cmath>
#include <map>
#include <set>

#include "core/error.hpp"
#include "core/finite.hpp"
#include "core/row_partition.hpp"
#include "io/array/headings.hpp"
#include "io/array/matrix_file.hpp"
#include "io/dataset/label_table.hpp"
#include "io/dataset/labels.hpp"
#include "io/dataset/name_matching.hpp"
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

/// From a table's or a LIBSVM file's labels, or else from the one row or column.
TargetSet scores_in(const Array<double>& array, const std::string& source,
                    std::optional<double> origin) {
  const Matrix<double>& numbers = array.numbers;
  const bool is_vector = numbers.rows() == 1 || numbers.cols() == 1;
  std::vector<double> scores;
  for (std::string label : array.labels) {
    std::ranges::replace(label, ',', array.notes.first_index ? ',' : '.');
    scores.push_back(parse_real(label).value_or(NAN));
    if (std::isfinite(scores.back())) continue;
    throw input_error("{}: the score of sample {} (counting from 1) is {}, not a finite number",
                      source, scores.size(), excerpt(array.labels[scores.size() - 1]));
  }
  if (scores.empty() && !is_vector) {
    const bool is_split = numbers.cols() == 2 && MatrixSource(source).format == MatrixSource::text;
    throw input_error("{}: scores must be one row or one column, but this is {} x {}{}", source,
                      numbers.rows(), numbers.cols(),
                      is_split ? decimal_comma_advice : "; in a table, head their column 'target'");
  }
  if (scores.empty()) scores.assign(numbers.values().begin(), numbers.values().end());
  require_finite_entries<float>(MatrixView<double>{scores.data(), std::ssize(scores), 1}, source);
  TargetSet targets = narrowed_scores(scores, origin);
  if (!array.notes.row_names.empty() && array.notes.row_names.back().size() == scores.size())
    targets.samples = array.notes.row_names.back();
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
std::string target_source(const Path& folder, const FeatureFiles& files, bool has_labels) {
  if (!files.scores.empty()) {
    return existing_source(folder, files.scores, "data.scores to the file of scores");
  }
  std::error_code ignored;
  if (has_labels && files.labels == FeatureFiles().labels &&
      !std::filesystem::exists(std::filesystem::symlink_status(folder / files.labels, ignored))) {
    return folder / files.features;
  }
  return existing_source(folder, files.labels,
                         "data.labels to the file of labels, or to \"\" if there are none; or "
                         "data.scores to a file of scores");
}

/// The words in a table's column `split`, as the labels of its `count` samples; or nothing.
std::optional<TargetSet> split_column(const std::string& source, Index count) {
  if (MatrixSource(source).format != MatrixSource::text) return std::nullopt;
  TableReader table(source, TableReader::split_at_spaces);
  constexpr int most_titles = 10;
  for (int line = 0; line <= most_titles; ++line) {
    const std::optional<TableRow> header = table.next();
    if (!header) break;
    const auto column = std::ranges::find(header->cells, "split", heading_key);
    if (column == header->cells.end() || header->cells.size() == 1) continue;
    const std::size_t j = column - header->cells.begin();
    Words words;
    while (const std::optional<TableRow> row = table.next()) {
      if (!is_comment(*row)) words.push_back(j < row->cells.size() ? row->cells[j] : "");
    }
    const auto is_part = [](const std::string& word) {
      return split_part(word) != SplitPart::none;
    };
    if (std::ranges::none_of(words, is_part)) break;
    if (std::ssize(words) != count || !std::ranges::all_of(words, is_part))
      throw input_error("{}: the split of each sample must be train, validation or test", source);
    return number_labels(words);
  }
  return std::nullopt;
}

std::vector<SplitPart> parts_in(const TargetSet& split) {
  std::vector<SplitPart> parts;
  for (const int word : split.classes()) parts.push_back(split_part(split.names[word]));
  return parts;
}

/// The labels or scores in the order of the samples. Turns the matrix if those are its columns,
/// and sets `parts` if their table has a split.
TargetSet targets_of(OpenMatrix& matrix, const Path& folder, const FeatureFiles& files,
                     const FeatureSchema* schema, std::vector<SplitPart>& parts, Monitor& monitor) {
  const std::string source = target_source(folder, files, !matrix.labels().empty());
  const bool has_scores = !files.scores.empty();
  const bool is_libsvm = matrix.notes().first_index.has_value();
  const std::vector<Index> columns = feature_columns(matrix.notes().headings, matrix.cols());
  const FeatureShape shape{matrix.rows(), is_libsvm ? matrix.rows() : std::ssize(columns)};
  const auto origin = schema != nullptr ? std::optional(schema->score_origin) : std::nullopt;
  TargetSet targets;
  if (source == matrix.source() && !matrix.labels().empty()) {
    Array<double> own = {{}, matrix.labels()};
    own.notes.first_index = matrix.notes().first_index;
    targets = has_scores ? scores_in(own, source, origin) : stored_labels(own.labels, source);
  } else {
    targets = has_scores ? scores_in(read_array<double>(source), source, origin)
                         : read_labels_for(source, shape);
  }

  const bool is_matlab = MatrixSource(matrix.source()).format == MatrixSource::matlab;
  const Words& headings = matrix.notes().headings;
  const bool names_columns =
      !targets.samples.empty() && std::ranges::count(headings, targets.samples.front()) > 0;
  const bool meets_by_name = !targets.samples.empty() && !matrix.notes().row_names.empty();
  const bool fits_columns =
      is_matlab ? targets.size() == shape.cols : shape.is_turned(targets.size());
  if (meets_by_name ? names_columns && targets.size() == shape.cols && !counts_from(0, headings)
                    : fits_columns && targets.size() != shape.rows) {
    matrix.choose(columns);
    matrix.turn();
  } else if (!is_libsvm && !meets_by_name && shape.rows == shape.cols && headings.empty()) {
    if (is_matlab) {
      throw input_error(
          "{}: the matrix is square, so its rows or its columns may be the samples; save it as "
          ".npy or CSV, with a sample a row",
          matrix.source());
    }
    monitor.warn(fmt::format("{}: the matrix is square; its rows are taken as the samples",
                             matrix.source()));
  }
  if (auto split =
          source == matrix.source() ? std::nullopt : split_column(source, targets.size())) {
    split->samples = targets.samples;
    parts = parts_in(matched_to_rows(*split, matrix.notes().row_names, source, matrix.source()));
  }
  targets = matched_to_rows(std::move(targets), matrix.notes().row_names, source, matrix.source());
  if (targets.size() != matrix.rows()) {
    throw input_error(
        "{}: has {} for {} samples, but {} is {} x {}, so {}{}", source,
        has_scores ? "scores" : "labels", targets.size(), matrix.source(), matrix.rows(),
        columns.size(),
        is_libsvm ? "the counts differ"
        : shape.fits(targets.size())
            ? "a few rows may be missing; if its columns are the samples, transpose it"
            : "neither its rows nor its columns can be the samples",
        header_advice(targets, shape));
  }
  targets = with_label_case(std::move(targets), files.label_case, source);
  require_recurring_labels(targets, source);
  return targets;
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
                            const Communicator& ranks, const FeatureSchema* schema,
                            Monitor& monitor) {
  if (std::error_code ignored; !std::filesystem::is_directory(folder, ignored)) {
    throw input_error("{}: not a folder{}", folder.string(),
                      is_regular_file(folder, ignored)
                          ? "; give the folder that it is in, and --set data.features=" +
                                folder.filename().string()
                          : "");
  }
  OpenMatrix matrix(
      existing_source(folder, files.features, "data.features to the matrix of features"));
  FeatureSet set;
  if (const Words& headings = matrix.notes().headings;
      std::ranges::count(headings, "split", heading_key) > 0) {
    if (const auto split = split_column(matrix.source(), matrix.rows()))
      set.parts = parts_in(*split);
  }
  if (!files.scores.empty() || !files.labels.empty())
    set.targets = targets_of(matrix, folder, files, schema, set.parts, monitor);
  if (schema != nullptr) conform(matrix, *schema, "the model", monitor);
  set.schema =
      schema != nullptr ? *schema : choose_features(matrix, set.targets, files.columns, monitor);
  if (set.targets.kind != TargetKind::none && set.targets.size() != matrix.rows())
    throw input_error("{}: its samples have other features than the model takes", matrix.source());
  const Index first = ranks.first_of(ranks.own(), matrix.rows());
  const Index count = ranks.first_of(ranks.own() + 1, matrix.rows()) - first;
  set.features = matrix.take(first, count, set.schema.origin);
  set.rows_elsewhere = matrix.rows() - count;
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
