#pragma once

#include <string>
#include <vector>

#include "core/bytes.hpp"
#include "io/array/array.hpp"

namespace taskdict {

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

}  // namespace taskdict
