// Matrices from files of any format.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/bytes.hpp"
#include "io/array/raw_matrix.hpp"
#include "taskdict/matrix.hpp"

namespace taskdict {

/// What a file, or a variable of one, holds: numbers, a list of names, or as LIBSVM's files do,
/// both. T is float or double.
template <class T>
struct Array {
  Matrix<T> numbers;
  /// One for each sample. Commas separate a sample's several labels.
  std::vector<std::string> labels = {};
  /// The lines between a table's rows that have only empty cells. Each may be a gap in a
  /// spreadsheet, or a sample whose values are all missing.
  std::vector<Index> hollow_lines = {};

  /// If so, the rows are certainly the samples, and the last columns are absent if they are zeros.
  bool is_libsvm() const { return numbers.size() > 0 && !labels.empty(); }
};

enum class Wanted { numbers, numbers_or_names };

/// One of the variables of a .npz or .mat file.
struct StoredVariable {
  enum Kind { numbers, names, other };

  std::string name;
  Kind kind = numbers;
  bool is_field = false;  ///< Of a structure.
};

/// What `file` or `file:variable` names. A colon separates a variable only when it follows `.npz`
/// or `.mat`, and no file has the whole name.
struct MatrixSource {
  enum Format { npy, npz, matlab, idx, vecs, text };

  explicit MatrixSource(const std::string& source);

  /// The variable to read: the one named, or else the only one of the kind that is wanted. Fields
  /// count only if no variable is. The error lists them.
  std::string choose(const std::vector<StoredVariable>& variables, Wanted wanted) const;

  Path path;
  std::string variable;  ///< Empty when none is named.
  Format format = text;
};

/// Reads `file.npy`, `file.npz:array`, `file.mat:variable`, an IDX, .fvecs or LIBSVM file, or
/// delimited text, as stored, gzipped or not. The part after the colon can be left out when the
/// file holds one matrix. An empty matrix, or an entry that is not finite as a T (float or double),
/// is an error.
template <class T>
Matrix<T> read_matrix(const std::string& source);

/// The same, with the labels of a LIBSVM file.
template <class T>
Array<T> read_array(const std::string& source, Wanted wanted = Wanted::numbers);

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
