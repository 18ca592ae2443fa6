#include <set>

#include "cli/commands.hpp"
#include "core/error.hpp"
#include "evaluation/classes.hpp"
#include "files/labels.hpp"
#include "files/matrix_file.hpp"

namespace taskdict::commands {
namespace {

// MATLAB users keep one sample a column.
Matrix<double> one_row_a_label(Matrix<double> vectors, Index labels, const Arguments& arguments,
                               Console& console) {
  if (vectors.rows() == labels) return vectors;
  if (vectors.cols() != labels) {
    throw InputError("{} is {} x {}, but {} has {} labels", arguments.input, vectors.rows(),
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
      throw InputError(
          "{}: --metric hamming needs one bit an entry, such as 0 and 1, but it holds "
          "more than two values",
          name);
    }
  }
}

}  // namespace

Outcome evaluate(const Arguments& arguments, Console& console) {
  const std::vector<int> labels = number_classes(read_labels(arguments.labels));
  const Matrix<double> vectors =
      one_row_a_label(read_matrix<double>(arguments.input), std::ssize(labels), arguments, console);
  if (arguments.metric == Metric::hamming) require_bits(vectors, arguments.input);

  const auto [scores, queries] = leave_one_out(vectors, labels, arguments.metric);
  if (queries == 0) {
    throw InputError("{}: no label occurs twice, so no query has anything to find",
                     arguments.labels);
  }
  if (queries < vectors.rows()) {
    console.warn(fmt::format("{}: {} sample(s) are alone in their class, and so are not queries",
                             arguments.labels, vectors.rows() - queries));
  }

  Outcome outcome;
  for (const auto& [name, measure] : retrieval_measures) {
    outcome.json[std::string(name)] = scores.*measure;
    outcome.text += fmt::format("{:<12} {:.4f}\n", name, scores.*measure);
  }
  outcome.json["queries"] = queries;
  outcome.text += fmt::format("{:<12} {}\n", "queries", queries);
  return outcome;
}

}  // namespace taskdict::commands
