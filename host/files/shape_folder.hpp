#pragma once

#include <string>
#include <vector>

#include "core/bytes.hpp"

namespace taskdict {

struct ShapeEntry {
  Path path;         ///< A mesh, or a .npz file of descriptors.
  std::string name;  ///< The path below the folder.
  std::string label;
};

struct ShapeFolder {
  std::vector<ShapeEntry> shapes;   ///< In the order of the label file, or else sorted by name.
  std::vector<Path> unlabelled;     ///< Shape files that have no label, for the caller to report.
  std::vector<Path> empty_classes;  ///< Class folders that hold no shape, likewise.
};

/// Lists a folder that has `labels.csv` (file,label), a .cla file, or a folder for each class.
/// `label_file`, unless empty, is a table or a .cla file to use instead.
ShapeFolder list_shapes(const Path& folder, const Path& label_file = {});

}  // namespace taskdict
