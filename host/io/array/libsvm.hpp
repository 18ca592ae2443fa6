// The sparse text format of LIBSVM, LIBLINEAR and SVMlight. T is float or double.
#pragma once

#include <string_view>

#include "io/array/array.hpp"

namespace taskdict {

/// By the first lines, since these files have no extension of their own.
bool is_libsvm(std::string_view text);

/// A row and a label for each sample, with as many columns as the largest index needs. Indices
/// count from 1, unless one is 0 or scikit-learn's comment says otherwise. Errors start with
/// `name`.
template <class T>
Array<T> decode_libsvm(std::string_view text, const std::string& name);

}  // namespace taskdict
