#include "core/error.hpp"
#include "io/array/matrix_file.hpp"
#include "io/dataset/label_files.hpp"
#include "io/dataset/label_names.hpp"
#include "io/dataset/labels.hpp"

namespace taskdict {
namespace {

void require_indicators(const Matrix<double>& matrix, const std::string& source) {
  for (Index i = 0; i < matrix.size(); ++i) {
    const double value = matrix.data()[i];
    if (value == 0 || std::abs(value) == 1) continue;
    throw input_error(
        "{}: row {}, column {} (counting from 1) is {}, but a matrix of labels holds 0 and 1; "
        "class numbers must be one column, and a sample's several labels have commas between them",
        source, i / matrix.cols() + 1, i % matrix.cols() + 1, value);
  }
}

bool has_sample_columns(const Matrix<double>& matrix, FeatureShape shape) {
  if (matrix.rows() == shape.rows) return false;
  if (matrix.cols() == shape.rows) return true;
  if (matrix.rows() == shape.cols) return false;
  return matrix.cols() == shape.cols || matrix.cols() > matrix.rows();
}

}  // namespace

TargetSet stored_labels(const std::vector<std::string>& labels, const std::string& source) {
  NamedLabels samples;
  for (const std::string& label : labels) samples.push_back(parts_of({&label, 1}, ","));
  const bool has_sets = std::ranges::any_of(samples, [](auto& own) { return own.size() > 1; });
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (samples[i].empty() && !has_sets) {
      throw input_error("{}: sample {} (counting from 1) has no label", source, i + 1);
    }
    if (labels[i].find('\n') != std::string::npos) {
      throw input_error("{}: the label of sample {} (counting from 1) has two lines", source,
                        i + 1);
    }
  }
  return number_labels(samples);
}

TargetSet read_label_matrix(const std::string& source, FeatureShape shape,
                            std::vector<std::string> column_names) {
  auto [matrix, names, hollow_lines] = read_array<double>(source, Wanted::numbers_or_names);
  if (!names.empty()) return stored_labels(names, source);
  if (matrix.rows() == 1 || matrix.cols() == 1) {
    return number_labels(numeric_labels(matrix, source));
  }
  require_indicators(matrix, source);
  if (has_sample_columns(matrix, shape)) {
    matrix = matrix.transposed();
    column_names.clear();
  }
  if (std::ssize(column_names) != matrix.cols()) {
    column_names.resize(matrix.cols());
    for (Index j = 0; j < matrix.cols(); ++j) column_names[j] = std::to_string(j);
  }

  NamedLabels samples(matrix.rows());
  for (Index i = 0; i < matrix.rows(); ++i) {
    for (Index j = 0; j < matrix.cols(); ++j) {
      if (matrix(i, j) == 1) samples[i].push_back(column_names[j]);
    }
  }
  return number_labels(samples, column_names);
}

}  // namespace taskdict
