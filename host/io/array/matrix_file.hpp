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

/// What a text file says beside its numbers and labels.
struct TableNotes {
  std::vector<std::string> headings;  ///< One for each column, or none.
  /// For each column the error of its first cell that is no number, or an empty text; or none.
  std::vector<std::string> faults;
  std::vector<std::vector<std::string>>
      row_names;  ///< The cells of each column that names the rows.
  /// The lines between a table's rows that have only empty cells. Each may be a gap in a
  /// spreadsheet, or a sample whose values are all missing.
  std::vector<Index> hollow_lines;
  /// Of a LIBSVM file's first column. Its rows are certainly the samples, and its first and last
  /// columns are absent if they are zeros.
  std::optional<Index> first_index;
  std::optional<Index> stated_first_index;  ///< By scikit-learn's comment.
};

/// What a file, or a variable of one, holds: numbers, a list of names, or both, as LIBSVM's files
/// and tables with a column of labels do. T is float or double.
template <class T>
struct Array {
  Matrix<T> numbers;
  /// One for each sample. Commas separate a sample's several labels.
  std::vector<std::string> labels = {};
  TableNotes notes = {};
};

enum class Wanted {
  numbers,  ///< Of a table, without its columns of names and labels.
  numbers_or_names,
  every_column,  ///< Unchecked, and with their faults.
};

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

/// The same, with the labels and the notes.
template <class T>
Array<T> read_array(const std::string& source, Wanted wanted = Wanted::numbers);

}  // namespace taskdict
