#include <set>

#include "cli/shapes/inputs.hpp"
#include "core/error.hpp"
#include "io/array/matrix_file.hpp"
#include "io/dataset/labels.hpp"

namespace taskdict::commands {
namespace {

// A folder of shapes gives its labels in the order in which `encode` takes it.
TargetSet read_targets(const std::string& source, FeatureShape shape, Console& console) {
  if (std::error_code error; !std::filesystem::is_directory(source, error))
    return read_labels_for(source, shape);
  if (const Path file = Path(source) / FeatureFiles().labels; exists(file))
    return read_labels_for(file, shape);
  Words names;
  for (const ShapeEntry& entry : list_inputs(Words{source}, console)) names.push_back(entry.label);
  if (std::ranges::count(names, "") > 0)
    throw input_error("{}: not all its shapes have a label", source);
  return number_labels(names);
}

// MATLAB users keep one sample a column.
Matrix<double> one_row_a_label(Matrix<double> vectors, Index labels, const Arguments& arguments,
                               Console& console) {
  if (vectors.rows() == labels) return vectors;
  if (vectors.cols() != labels) {
    throw input_error("{} is {} x {}, but {} has {} labels", arguments.input, vectors.rows(),
                      vectors.cols(), arguments.labels, labels);
  }
  console.say(fmt::format("{}: taking its {} columns as the vectors, one for each label",
                          arguments.input, labels));
  return vectors.transposed();
}

void require_bits(const Matrix<double>& vectors, const std::string& name) {
  std::set<double> values;
  for (const double value : vectors.values()) {
    values.insert(value);
    if (values.size() > 2) {
      throw input_error(
          "{}: --metric hamming needs one bit an entry, such as 0 and 1, but it holds "
          "more than two values; encode without --packed",
          name);
    }
  }
}

}  // namespace

Outcome evaluate(const Arguments& arguments, Console& console) {
  Matrix<double> vectors = read_matrix<double>(arguments.input);
  const TargetSet targets =
      read_targets(arguments.labels, {vectors.rows(), vectors.cols()}, console);
  vectors = one_row_a_label(std::move(vectors), std::ssize(targets.labels), arguments, console);
  if (targets.kind == TargetKind::label_sets && is_label_file(arguments.labels)) {
    console.warn(
        fmt::format("{}: its commas separate a sample's labels; if it labels shapes, whose "
                    "labels may hold commas, give their folder instead",
                    arguments.labels));
  }
  if (arguments.metric == Metric::hamming) require_bits(vectors, arguments.input);

  const Retrieval retrieval = leave_one_out(vectors, targets, arguments.metric, 1);
  const Index queries = retrieval.queries;
  if (queries == 0) {
    throw input_error("{}: no label occurs twice, so no query has anything to find",
                      arguments.labels);
  }
  if (queries < vectors.rows()) {
    console.warn(fmt::format("{}: {} sample(s) share no label with another, and so are not queries",
                             arguments.labels, vectors.rows() - queries));
  }

  Outcome outcome;
  for (const auto& [name, measure] : retrieval_measures) {
    outcome.json[std::string(name)] = retrieval.scores.*measure;
    outcome.text += fmt::format("{:<12} {:.4f}\n", name, retrieval.scores.*measure);
  }
  outcome.json["queries"] = queries;
  outcome.text += fmt::format("{:<12} {}\n", "queries", queries);
  return outcome;
}

}  // namespace taskdict::commands
