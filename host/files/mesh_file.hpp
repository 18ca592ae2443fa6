#pragma once

#include "core/bytes.hpp"
#include "core/mesh.hpp"

namespace taskdict {

/// Whether the extension, in any case, is that of a mesh format.
bool is_mesh_file(const Path& path);

/// Reads OFF, OBJ, PLY or STL. The vertices of an STL file are its distinct positions.
Mesh read_mesh(const Path& path);

void write_off(const Path& path, const Mesh& mesh);

}  // namespace taskdict
