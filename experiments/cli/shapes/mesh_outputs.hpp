// Output folders that get files for each input mesh, in the layout of the input.
#pragma once

#include <span>
#include <string>

#include "cli/arguments.hpp"
#include "io/dataset/shape_folder.hpp"

namespace taskdict {

/// The path below the output folder: the mesh's name with `ending` in place of its extension.
Path output_name(const ShapeEntry& mesh, const std::string& ending);

/// Call before the work. Throws InputError unless all inputs are meshes, and each can have a file
/// of its own under --out for every ending.
void check_mesh_outputs(std::span<const ShapeEntry> meshes, std::span<const std::string> endings,
                        const Arguments& arguments);

}  // namespace taskdict
