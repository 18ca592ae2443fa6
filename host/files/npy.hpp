// NumPy's array format. T is float or double.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "core/matrix.hpp"

namespace taskdict {

/// Converts from any real type, byte order and memory order. A one-dimensional array becomes a
/// column. Errors start with `name`.
template <class T>
Matrix<T> decode_npy(std::string_view bytes, const std::string& name);

/// T may also be std::uint8_t.
template <class T>
std::string encode_npy(const Matrix<T>& matrix);

/// As a one-dimensional array.
template <class T>
std::string encode_npy(std::span<const T> vector);

}  // namespace taskdict
