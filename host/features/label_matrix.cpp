#include "core/error.hpp"
#include "features/label_files.hpp"
#include "features/label_names.hpp"
#include "files/labels.hpp"
#include "files/matrix_file.hpp"

namespace taskdict {
namespace {

void require_indicators(const Matrix<double>& matrix, const std::string& source) {
  for (Index i = 0; i < matrix.size(); ++i) {
    const double value = matrix.data()[i];
    if (value == 0 || std::abs(value) == 1) continue;
    throw InputError(
        "{}: row {}, column {} (counting from 1) is {}, but a matrix of labels holds 0 and 1; "
        "class numbers must be one column, and a sample's several labels have commas between them",
        source, i / matrix.cols() + 1, i % matrix.cols() + 1, value);
  }
}

bool has_sample_columns(const Matrix<double>& matrix, FeatureShape shape) {
  if (matrix.rows() == shape.rows) return false;
  return matrix.cols() == shape.rows || matrix.cols() > matrix.rows();
}

}  // namespace

Targets read_label_matrix(const std::string& source, FeatureShape shape,
                          std::vector<std::string> column_names) {
  Matrix<double> matrix = read_matrix<double>(source);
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
