#pragma once

#include <string>
#include <vector>

#include "taskdict/matrix.hpp"

namespace taskdict {

/// One label for each sample, in order: from a text file with a label a line, the `label` column of
/// a table, a Princeton .cla file, or a row or column of numbers or names in a binary file.
/// A .cla file gives them by id if its ids are 0 … n − 1 or 1 … n, and otherwise as listed.
std::vector<std::string> read_labels(const std::string& source);

/// One row or column of numbers, as labels: 3.0 becomes "3". Errors start with `source`.
std::vector<std::string> numeric_labels(const Matrix<double>& numbers, const std::string& source);

}  // namespace taskdict
