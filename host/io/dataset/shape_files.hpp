// The shape files below a folder, and the names by which label files refer to them.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/bytes.hpp"

namespace taskdict {

/// Whether the extension is that of a mesh, or `.npz` for descriptors.
bool is_shape_file(const Path& path);

/// TOSCA spells one shape as a.mat, a.vert and a.tri, and the first of these that is among `paths`
/// stands for it. Maps each of the others to that one.
std::map<std::string, std::string> second_spellings(const std::vector<std::string>& paths);

/// The files and folders directly in `folder` that are not hidden, sorted.
std::vector<Path> visible_entries(const Path& folder);

class ShapeFiles {
 public:
  /// Searches at any depth, through links too.
  explicit ShapeFiles(const Path& folder);

  /// The paths below the folder, sorted, with one spelling of each shape.
  const std::vector<std::string>& names() const { return names_; }

  /// The files that a label file may mean by `name`, under the first of these rules that finds any:
  /// - the file at that path, with its extension in any case, or the spelling that is listed;
  /// - for `cat/a.off`, its descriptors `cat/a.npz`, then `a.npz`;
  /// - for `cat/a` or `a`, the files with that path or that stem;
  /// - for the number 12, the files with a stem such as `m12`, `T12` or `0012`.
  std::vector<std::string> find(std::string name) const;

 private:
  void search(const Path& below, std::vector<Path> ancestors);

  Path folder_;
  std::vector<std::string> names_;
  std::map<std::string, std::string> by_spelling_;  // With the extension in lower case.
  std::map<std::string, std::vector<std::string>> by_stem_;
  std::map<int, std::vector<std::string>> by_number_;
};

}  // namespace taskdict
