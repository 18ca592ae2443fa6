#include "pipeline/evaluation.hpp"

#include <set>

#include "core/classes.hpp"
#include "io/array/matrix_file.hpp"
#include "io/dataset/labels.hpp"
#include "io/dataset/name_matching.hpp"
#include "pipeline/row_names.hpp"
#include "pipeline/shapes/listing.hpp"

namespace taskdict {
namespace {

// A folder of shapes gives its labels in the order in which `encode` takes it.
TargetSet read_targets(const std::string& source, FeatureShape shape, bool rows_have_names,
                       const Run& run) {
  std::vector<LabelledName> entries;
  if (std::error_code error; std::filesystem::is_directory(source, error)) {
    if (const Path file = Path(source) / FeatureFiles().labels; exists(file))
      return read_labels_for(file, shape);
    for (const ShapeRef& listed : list_inputs({&source, 1}, run)) {
      if (listed.label.empty() && !rows_have_names)
        throw input_error("{}: not all its shapes have a label", source);
      if (!listed.label.empty()) entries.push_back({listed.name, listed.label});
    }
    if (entries.empty()) throw input_error("{}: not all its shapes have a label", source);
  } else if (rows_have_names && is_cla_file(source)) {
    entries = read_cla(source);
  } else {
    return read_labels_for(source, shape);
  }
  Words labels(entries.size());
  std::ranges::transform(entries, labels.begin(), &LabelledName::label);
  TargetSet targets = number_labels(labels);
  for (const LabelledName& entry : entries) targets.samples.push_back(entry.name);
  return targets;
}

// Different samples often have the same bits, or the same few whole numbers.
bool equal_rows_are_copies(MatrixView<double> vectors, Metric metric) {
  constexpr Index fewest_whole_entries = 16;
  const std::span values(vectors.data, vectors.size());
  const auto [least, most] = std::ranges::minmax(values);
  if (metric == Metric::hamming ||
      std::ranges::all_of(values,
                          [low = least, high = most](double x) { return x == low || x == high; }))
    return false;
  return vectors.cols >= fewest_whole_entries ||
         std::ranges::any_of(values, [](double x) { return x != std::trunc(x); });
}

void require_bits(const Matrix<double>& vectors, const std::string& name) {
  std::set<double> values;
  for (const double value : vectors.values()) {
    values.insert(value);
    if (values.size() <= 2) continue;
    throw input_error(
        "{}: --metric hamming needs one bit an entry, such as 0 and 1, but it holds more than two "
        "values; encode without --packed",
        name);
  }
}

}  // namespace

Retrieval evaluate_rows(MatrixView<double> vectors, const TargetSet& targets, Index queries,
                        Metric metric, const std::string& source, const Run& run) {
  const std::vector<Index> firsts = equal_rows_are_copies(vectors, metric)
                                        ? first_copies(vectors)
                                        : numbers_between(0, vectors.rows);
  const auto relevance = [&firsts, &labels = targets.labels](Index query, Index sample) {
    if (firsts[query] == firsts[sample]) return Relevance::excluded;
    return std::ranges::find_first_of(labels[query], labels[sample]) == labels[query].end()
               ? Relevance::irrelevant
               : Relevance::relevant;
  };
  if (const Index copies = count_copies(firsts); copies > 0)
    run.warn("{} of the vectors are copies of others; a copy of the query is no match", copies);
  const Index gallery = vectors.rows - queries;
  Retrieval found =
      gallery_retrieval(vectors, numbers_between(queries == 0 ? 0 : gallery, vectors.rows),
                        numbers_between(0, gallery), metric, relevance);
  if (found.queries == 0)
    throw input_error("{}: no query shares a label with a sample that it ranks", source);
  if (const Index all = queries == 0 ? vectors.rows : queries; found.queries < all) {
    run.warn("{}: {} of the {} queries have no relevant sample to find, and are left out", source,
             all - found.queries, all);
  }
  return found;
}

Retrieval evaluate_file(const std::string& vectors, const std::string& labels, LabelCase label_case,
                        std::optional<Metric> asked, const Run& run) {
  auto [rows, own_labels, notes] = read_array<double>(vectors);
  auto [names, stated] = read_row_names(vectors);
  const Metric metric = asked.value_or(stated);
  if (std::ssize(names) == rows.rows()) notes.row_names = {std::move(names)};
  const FeatureShape shape = {rows.rows(), rows.cols()};
  const bool has_names = !notes.row_names.empty();
  TargetSet targets = read_targets(labels, shape, has_names, run);
  const bool is_matlab = MatrixSource(vectors).format == MatrixSource::matlab;
  // MATLAB users keep one sample a column, and `encode` never does.
  const bool is_turned = !has_names && targets.size() != shape.rows &&
                         (is_matlab ? targets.size() == shape.cols
                                    : targets.samples.empty() && shape.is_turned(targets.size()));
  targets = with_label_case(matched_to_rows(std::move(targets), notes.row_names, labels, vectors),
                            label_case, labels);
  if (is_turned) {
    run.note("{}: taking its {} columns as the vectors, one for each label", vectors, shape.cols);
    rows = rows.transposed();
  }
  if (rows.rows() != targets.size())
    throw input_error("{} is {} x {}, but {} has {} labels", vectors, rows.rows(), rows.cols(),
                      labels, targets.size());
  if (metric == Metric::hamming) require_bits(rows, vectors);
  return evaluate_rows(rows, targets, 0, metric, labels, run);
}

}  // namespace taskdict
