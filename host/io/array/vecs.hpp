// The vector files of the TEXMEX corpus: .fvecs, .ivecs and .bvecs. T is float or double.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "io/array/raw_matrix.hpp"

namespace taskdict {

/// The type of the values in a file with this extension, if it is one of the three.
std::optional<ScalarType> vecs_type(std::string_view extension);

/// A row for each vector. Errors start with `name`.
template <class T>
Matrix<T> decode_vecs(std::string_view bytes, ScalarType type, const std::string& name);

struct VecsLayout {
  RawMatrix lengths;  ///< One column.
  RawMatrix values;
};

/// Where the numbers lie if all vectors are as long as the first. It has no rows if they cannot be.
VecsLayout vecs_layout(std::string_view bytes, ScalarType type);

}  // namespace taskdict
