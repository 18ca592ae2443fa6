// From a variable that matio has loaded to our types. Each gives nothing if the variable's parts do
// not fit together.
#pragma once

#include <matio.h>

#include <optional>
#include <string>

#include "taskdict/matrix.hpp"

namespace taskdict {

/// Of a real matrix, full or sparse.
template <class T>
std::optional<Matrix<T>> numbers_in(const matvar_t& variable);

/// The rows of a character array, trimmed.
std::optional<std::vector<std::string>> text_rows_in(const matvar_t& variable);

}  // namespace taskdict
