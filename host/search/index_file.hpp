// An index on disk: a zip archive that numpy.load opens. docs/search.md lists its members.
#pragma once

#include "io/archive.hpp"
#include "search/entries.hpp"

namespace taskdict {

/// Raise it with any change of layout or meaning, and keep reading the earlier ones.
inline constexpr int index_format_version = 1;

struct SearchIndex {
  Archive model;  ///< The members of the model file, as they were, whatever its version.
  Entries entries;
};

/// By its contents, whatever its name.
bool is_index_file(const Path& path);

/// Equal indexes give equal files.
void write_index(const Path& path, const SearchIndex& index);
/// Throws InputError for a file that is cut short, changed in any byte, or of a newer version.
SearchIndex read_index(const Path& path);

}  // namespace taskdict
