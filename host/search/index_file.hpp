// An index on disk: a zip archive that numpy.load opens. docs/search.md lists its members.
#pragma once

#include <string>
#include <vector>

#include "contract/code_search.hpp"
#include "core/bits.hpp"
#include "io/store/checked_members.hpp"

namespace taskdict {

/// Encoded shapes or samples. Each member has a row for each; the codes or the vectors may have no
/// columns.
struct Entries {
  std::vector<std::string> names;
  std::vector<std::string> labels;  ///< Empty where there is none.
  Bits codes;
  Matrix<float> vectors;
  /// 1 / the length of each code's reconstruction, for asymmetric search; or empty.
  std::vector<float> scales = {};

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
inline constexpr int index_format_version = 2;

struct IndexContents {
  Archive model;  ///< The members of the model file, as they were, whatever its version.
  Entries entries;
  int version = index_format_version;  ///< Of the file that it was read from.
};

/// By its contents, whatever its name.
bool is_index_file(const Path& path);

/// Equal indexes give equal files.
std::string encode_index(const IndexContents& index);
/// Throws InputError for a file that is cut short, changed in any byte, or of a newer version.
IndexContents read_index(const Path& path);

/// A memory-mapped index, of which only what is asked for is read and checked. A file of version 1
/// is read whole. For one thread at a time; its InputErrors name the file.
class MappedIndex {
 public:
  explicit MappedIndex(const Path& path);
  /// One that has no file. Errors call it `name`.
  MappedIndex(const IndexContents& contents, const std::string& name);

  /// All of it, checked.
  IndexContents contents() const;

  Index size() const { return size_; }
  Index bits() const { return bits_; }
  /// Of the vectors.
  Index columns() const { return columns_; }
  bool has_scales() const { return members_.unchecked().contains("scales.npy"); }

  Archive model() const;
  std::string name(Index entry) const;
  std::string label(Index entry) const;
  // The views last as long as this does.
  ByteView codes() const;
  std::span<const float> scales() const;
  ConstView vectors() const;
  /// All of them, of which only these rows may be read.
  ConstView vectors(std::span<const Index> rows) const;

 private:
  MappedIndex(std::string path, CheckedMembers members);

  std::string line(const std::string& member, Index column, Index entry) const;
  template <class T>
  MatrixView<T> array(const std::string& member, Index columns, Index first, Index count) const;

  std::string path_;
  CheckedMembers members_;
  Index size_ = 0;
  Index bits_ = 0;
  Index columns_ = 0;
};

}  // namespace taskdict
