#pragma once

#include <string>
#include <vector>

#include "taskdict/matrix.hpp"

namespace taskdict {

/// What a file, or a variable of one, holds: numbers, a list of names, or as LIBSVM's files do,
/// both. T is float or double.
template <class T>
struct Array {
  Matrix<T> numbers;
  /// One for each sample. Commas separate a sample's several labels.
  std::vector<std::string> labels = {};
  /// The lines between a table's rows that have only empty cells. Each may be a gap in a
  /// spreadsheet, or a sample whose values are all missing.
  std::vector<Index> hollow_lines = {};

  /// If so, the rows are certainly the samples, and the last columns are absent if they are zeros.
  bool is_libsvm() const { return numbers.size() > 0 && !labels.empty(); }
};

enum class Wanted { numbers, numbers_or_names };

}  // namespace taskdict
