// The array format of MNIST and its kin. T is float or double.
#pragma once

#include <string>
#include <string_view>

#include "io/array/raw_matrix.hpp"

namespace taskdict {

/// A row for each item along the first dimension, with the others flattened. Errors start with
/// `name`.
template <class T>
Matrix<T> decode_idx(std::string_view bytes, const std::string& name);

/// Where those numbers lie, from the header alone.
RawMatrix idx_layout(std::string_view bytes, const std::string& name);

}  // namespace taskdict
