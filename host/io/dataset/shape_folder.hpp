// A shape folder: the meshes or descriptor files below it, and their labels.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/bytes.hpp"
#include "io/dataset/label_table.hpp"

namespace taskdict {

struct ShapeEntry {
  Path path;         ///< A mesh, or a .npz file of descriptors.
  std::string name;  ///< The path below the folder.
  std::string label;
  /// All copies of one mesh have one source, which is that mesh's `name` if it is listed.
  Provenance provenance = {};
  SplitPart part = SplitPart::none;  ///< From a column `split`, or a folder such as `test`.
};

struct ShapeFolder {
  std::vector<ShapeEntry> shapes;   ///< In the order of the label file, or else sorted by name.
  std::vector<Path> unlabelled;     ///< Shape files that have no label, for the caller to report.
  std::vector<Path> empty_classes;  ///< Class folders that hold no shape, likewise.
};

/// What becomes of a file that the label file names and the folder lacks. It can be `listed` only
/// if others are found and the label file has no other fault; reading it will then fail.
enum class MissingFiles { refused, listed };

/// Lists a folder that has `labels.csv` (file,label), a .cla file, names such as 0001.holes.3.off
/// (class, transformation, strength), or a folder for each class. `label_file`, unless empty, is a
/// table or a .cla file to use instead.
ShapeFolder list_shapes(const Path& folder, const Path& label_file = {},
                        MissingFiles missing = MissingFiles::refused);

/// These files below `folder`, each with its part and with its top folder that is no part as its
/// label, which may so be empty.
std::vector<ShapeEntry> shapes_by_folders(const Path& folder,
                                          const std::vector<std::string>& names);

/// 12 for a stem such as `m12`, `T12` or `0012`.
std::optional<int> number_in_stem(std::string_view stem);

/// Whether the name, in any case, is that of a label file that `list_shapes` would find.
bool is_label_file(const Path& path);

/// Whether the extension is that of a mesh, or `.npz` for descriptors.
bool is_shape_file(const Path& path);

/// TOSCA spells one shape as a.mat, a.vert and a.tri, and the first of these that is among `paths`
/// stands for it. Maps each of the others to that one.
std::map<std::string, std::string> second_spellings(const std::vector<std::string>& paths);

/// The files and folders directly in `folder` that are not hidden, sorted.
std::vector<Path> visible_entries(const Path& folder);

/// The shape files below a folder, and the names by which label files refer to them.
class ShapeFiles {
 public:
  /// Searches at any depth, through links too.
  explicit ShapeFiles(const Path& folder);

  /// The paths below the folder, sorted, with one spelling of each shape.
  const std::vector<std::string>& names() const { return names_; }

  /// The files that a label file may mean by `name`, under the first of these rules that finds any:
  /// - the file at that path, with its extension in any case, or the spelling that is listed;
  /// - for `cat/a.off`, its descriptors `cat/a.npz`, then `a.npz`; or else that path in any letter
  /// case;
  /// - for `cat/a` or `a`, the files with that path or that stem;
  /// - for the number 12, the files with a stem such as `m12`, `T12` or `0012`.
  std::vector<std::string> find(std::string name) const;

 private:
  void search(const Path& below, std::vector<Path> ancestors);

  Path folder_;
  std::vector<std::string> names_;
  std::map<std::string, std::string> by_spelling_;  // With the extension in lower case.
  std::map<std::string, std::vector<std::string>> by_folded_path_;
  std::map<std::string, std::vector<std::string>> by_stem_;
  std::map<int, std::vector<std::string>> by_number_;
};

}  // namespace taskdict
