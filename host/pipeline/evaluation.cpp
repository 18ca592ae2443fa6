#include "pipeline/evaluation.hpp"

#include <set>

#include "io/array/matrix_file.hpp"
#include "io/dataset/labels.hpp"
#include "pipeline/shapes/listing.hpp"

namespace taskdict {
namespace {

// A folder of shapes gives its labels in the order in which `encode` takes it.
TargetSet read_targets(const std::string& source, FeatureShape shape, const Run& run) {
  if (std::error_code error; !std::filesystem::is_directory(source, error))
    return read_labels_for(source, shape);
  if (const Path file = Path(source) / FeatureFiles().labels; exists(file))
    return read_labels_for(file, shape);
  Words names;
  for (const ShapeRef& listed : list_inputs({&source, 1}, run)) names.push_back(listed.label);
  if (std::ranges::count(names, "") > 0)
    throw input_error("{}: not all its shapes have a label", source);
  return number_labels(names);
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
  const auto relevance = [&labels = targets.labels](Index query, Index sample) {
    return std::ranges::find_first_of(labels[query], labels[sample]) == labels[query].end()
               ? Relevance::irrelevant
               : Relevance::relevant;
  };
  const Index gallery = vectors.rows - queries;
  Retrieval found = queries == 0
                        ? leave_one_out(vectors, targets, metric, 1)
                        : gallery_retrieval(vectors, numbers_between(gallery, vectors.rows),
                                            numbers_between(0, gallery), metric, relevance);
  if (found.queries == 0)
    throw input_error("{}: no query shares a label with a sample that it ranks", source);
  if (const Index all = queries == 0 ? vectors.rows : queries; found.queries < all) {
    run.warn("{}: {} of the {} queries have no relevant sample to find, and are left out", source,
             all - found.queries, all);
  }
  return found;
}

Retrieval evaluate_file(const std::string& vectors, const std::string& labels, Metric metric,
                        const Run& run) {
  Matrix<double> rows = read_matrix<double>(vectors);
  const TargetSet targets = read_targets(labels, {rows.rows(), rows.cols()}, run);
  if (const Index count = std::ssize(targets.labels); rows.rows() != count) {
    if (rows.cols() != count) {
      throw input_error("{} is {} x {}, but {} has {} labels", vectors, rows.rows(), rows.cols(),
                        labels, count);
    }
    // MATLAB users keep one sample a column.
    run.note("{}: taking its {} columns as the vectors, one for each label", vectors, count);
    rows = rows.transposed();
  }
  if (targets.kind == TargetKind::label_sets && is_label_file(labels)) {
    run.warn(
        "{}: its commas separate a sample's labels; if it labels shapes, whose labels may hold "
        "commas, give their folder instead",
        labels);
  }
  if (metric == Metric::hamming) require_bits(rows, vectors);
  return evaluate_rows(rows, targets, 0, metric, labels, run);
}

}  // namespace taskdict
