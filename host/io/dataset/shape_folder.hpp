#pragma once

#include <string>
#include <vector>

#include "core/bytes.hpp"
#include "io/dataset/provenance.hpp"

namespace taskdict {

struct ShapeEntry {
  Path path;         ///< A mesh, or a .npz file of descriptors.
  std::string name;  ///< The path below the folder.
  std::string label;
  /// All copies of one mesh have one source, which is that mesh's `name` if it is listed.
  Provenance provenance = {};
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

/// Whether the name, in any case, is that of a label file that `list_shapes` would find.
bool is_label_file(const Path& path);

}  // namespace taskdict
