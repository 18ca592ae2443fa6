#pragma once

#include <string>
#include <vector>

#include "core/bytes.hpp"

namespace taskdict {

/// What `file` or `file:variable` names. A colon separates a variable only when it follows `.npz`
/// or `.mat`, and no file has the whole name.
struct MatrixSource {
  enum Format { npy, npz, matlab, idx, text };

  explicit MatrixSource(const std::string& source);

  /// The variable to read out of a file's `matrices`: the one named, or else the only one. The
  /// error lists them.
  std::string choose(const std::vector<std::string>& matrices) const;

  Path path;
  std::string variable;  ///< Empty when none is named.
  Format format = text;
};

}  // namespace taskdict
