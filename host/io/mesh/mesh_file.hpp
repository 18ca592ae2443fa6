#pragma once

#include "core/bytes.hpp"
#include "io/mesh/mesh.hpp"

namespace taskdict {

/// Whether the extension, in any case, is that of a mesh format.
bool is_mesh_file(const Path& path);

/// Whether it is also that of a matrix: .mat or .npy.
bool may_hold_matrix(const Path& path);

/// As `is_mesh_file`, but false for such a file that holds other things.
bool holds_mesh(const Path& path);

/// Reads OFF, OBJ, PLY, STL, a scene, a point cloud, a MAT file, or the pair that a .vert or .tri
/// file belongs to. The vertices of an STL file are its distinct positions.
TriangleMesh read_mesh(const Path& path);

/// The contents of the file, or of both files of a pair, for a fingerprint.
std::string read_shape_bytes(const Path& path);

/// Equal for the same triangles in float32, whatever their order, their numbering and their format.
std::uint64_t surface_hash(const TriangleMesh& mesh);

std::string encode_off(const TriangleMesh& mesh);

}  // namespace taskdict
