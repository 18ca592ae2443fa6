// An index on disk: a zip archive that numpy.load opens. docs/search.md lists its members.
#pragma once

#include <string>
#include <vector>

#include "core/bits.hpp"
#include "io/archive.hpp"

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
  std::vector<std::string> relabelled;  ///< Those of the repeated ones that had another label.
};

/// Whether entry i of `one` and entry j of `other` are the same but for rounding.
bool encodes_alike(const Entries& one, Index i, const Entries& other, Index j);

/// Appends `more` in its order, and keeps the names distinct. An entry whose name is taken by
/// another encoding takes that one's place if `replaces`, unless both are of `more`. Otherwise this
/// throws InputError, and changes nothing. An entry takes the label of its repeat, if that has one.
Merger merge_entries(Entries& collection, const Entries& more, bool replaces);

/// Raise it with any change of layout or meaning, and keep reading the earlier ones.
inline constexpr int index_format_version = 1;

struct SearchIndex {
  Archive model;  ///< The members of the model file, as they were, whatever its version.
  Entries entries;
};

/// By its contents, whatever its name.
bool is_index_file(const Path& path);

/// Equal indexes give equal files.
std::string encode_index(const SearchIndex& index);
/// Throws InputError for a file that is cut short, changed in any byte, or of a newer version.
SearchIndex read_index(const Path& path);

}  // namespace taskdict
