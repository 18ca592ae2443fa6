#pragma once

#include <string>
#include <vector>

#include "core/bits.hpp"

namespace taskdict {

/// Encoded shapes or samples. Each member has a row for each; the codes or the vectors may have no
/// columns.
struct Entries {
  std::vector<std::string> names;
  std::vector<std::string> labels;  ///< Empty where there is none.
  Bits codes;
  Matrix<float> vectors;

  Index size() const { return std::ssize(names); }
  bool operator==(const Entries&) const = default;
};

/// What became of the entries that were offered to a collection.
struct Merger {
  Index added = 0;
  std::vector<std::string> repeated;  ///< Left out: each was there, by its name and its encoding.
  std::vector<std::string> replaced;
};

/// Appends `more` in its order, and keeps the names distinct. An entry whose name is taken by
/// another encoding takes that one's place if `replaces`, unless both are of `more`. Otherwise this
/// throws InputError, and changes nothing. An entry with no label takes that of its repeat.
Merger merge_entries(Entries& collection, const Entries& more, bool replaces);

}  // namespace taskdict
