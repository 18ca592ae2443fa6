// Matrices that lie in a file as plain binary numbers.
#pragma once

#include <cstring>
#include <optional>
#include <string>
#include <string_view>

#include "io/scanner.hpp"
#include "taskdict/matrix.hpp"

namespace taskdict {

/// Numbers that lie at even steps in a file's bytes, which must outlive this.
struct RawMatrix {
  const char* start = nullptr;
  ScalarType type;
  Index rows = 0;
  Index cols = 0;
  Index row_step = 0;  ///< In bytes.
  Index col_step = 0;

  static RawMatrix by_rows(const char* start, ScalarType type, Index rows, Index cols) {
    return {start, type, rows, cols, cols * type.size, type.size};
  }

  RawMatrix transposed() const { return {start, type, cols, rows, col_step, row_step}; }
  RawMatrix slice(Index first, Index count) const {
    return {start + first * row_step, type, count, cols, row_step, col_step};
  }

  /// Whether the bytes are a row-major array of the real type T.
  template <class T>
  bool lies_as() const {
    return type.kind == ScalarType::real && type.size == sizeof(T) &&
           type.order == std::endian::native && col_step == type.size &&
           row_step == cols * col_step && reinterpret_cast<std::uintptr_t>(start) % alignof(T) == 0;
  }

  /// It touches no bytes but those of these numbers.
  template <class T>
  Matrix<T> decode() const {
    Matrix<T> matrix(rows, cols);
    if (matrix.size() == 0) return matrix;
    if (lies_as<T>()) {
      std::memcpy(matrix.data(), start, matrix.values().size_bytes());
      return matrix;
    }
    for (Index i = 0; i < rows; ++i) {
      for (Index j = 0; j < cols; ++j)
        matrix(i, j) = static_cast<T>(load_scalar(start + i * row_step + j * col_step, type));
    }
    return matrix;
  }
};

// IDX, the array format of MNIST and its kin. T is float or double.

/// A row for each item along the first dimension, with the others flattened. Errors start with
/// `name`.
template <class T>
Matrix<T> decode_idx(std::string_view bytes, const std::string& name);

/// Where those numbers lie, from the header alone.
RawMatrix idx_layout(std::string_view bytes, const std::string& name);

// The vector files of the TEXMEX corpus: .fvecs, .ivecs and .bvecs. T is float or double.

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
