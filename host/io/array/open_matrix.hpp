#pragma once

#include <memory>
#include <optional>
#include <string>

#include "io/array/array.hpp"
#include "io/array/raw_matrix.hpp"

namespace taskdict {

/// A matrix whose shape is known before its rows, or its columns, are chosen. It takes the sources
/// of `read_array`, and has its errors.
class OpenMatrix {
 public:
  /// If only a part will be taken, a .npy, IDX or .fvecs file that is not gzipped is mapped into
  /// memory, and the rest of it is never read. All others are read whole.
  OpenMatrix(std::string source, bool in_part);
  OpenMatrix(OpenMatrix&&) = default;

  Index rows() const { return raw_.rows; }
  Index cols() const { return raw_.cols; }
  /// Empty for a file that is mapped.
  const Array<float>& array() const { return array_; }

  /// `count` rows from `first` on; or as many columns, as rows.
  Matrix<float> take(Index first, Index count, bool columns) &&;

 private:
  bool map();

  std::string source_;
  std::shared_ptr<char> mapping_;
  std::optional<RawMatrix> lengths_;  // The numbers before a .fvecs file's rows.
  Array<float> array_;
  RawMatrix raw_;  // In `mapping_` or `array_`.
};

}  // namespace taskdict
