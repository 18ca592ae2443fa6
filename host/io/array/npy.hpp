// NumPy's array format. T is float or double.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "io/array/raw_matrix.hpp"

namespace taskdict {

bool is_npy(std::string_view bytes);

/// Converts from any real type, byte order and memory order. A one-dimensional array becomes a
/// column, and further dimensions of size 1 are dropped. Errors start with `name`.
template <class T>
Matrix<T> decode_npy(std::string_view bytes, const std::string& name);

/// Where those numbers lie, from the header alone.
RawMatrix npy_layout(std::string_view bytes, const std::string& name);

/// Whether the array is one of strings, as bytes or as Unicode.
bool is_npy_text(std::string_view bytes);

/// One row or column of strings, trimmed and in UTF-8.
std::vector<std::string> decode_npy_text(std::string_view bytes, const std::string& name);

/// NumPy's name of a type of ours.
template <class T>
std::string npy_type() {
  return (std::is_floating_point_v<T> ? "<f"
          : std::is_signed_v<T>       ? "<i"
                                      : "|u") +
         std::to_string(sizeof(T));
}

/// What comes before the values: 128 bytes for any matrix. `shape` is such as "2, 3" or "4,".
std::string npy_header(std::string_view type, const std::string& shape);

template <class T>
std::string_view bytes_of(std::span<const T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

/// T may also be std::uint8_t.
template <class T>
std::string encode_npy(const Matrix<T>& matrix);

/// As a one-dimensional array.
template <class T>
std::string encode_npy(std::span<const T> vector);

}  // namespace taskdict
