#pragma once

#include <string>

#include "taskdict/matrix.hpp"

namespace taskdict {

/// The rows and columns of the `wanted` classes in a square, symmetric, non-negative matrix. As
/// text it may name its classes in a header, a first column or both. Otherwise they are `all`.
Matrix<double> read_class_table(const std::string& source, const std::vector<std::string>& all,
                                const std::vector<std::string>& wanted);

}  // namespace taskdict
