// The readers behind `read_mesh`. Errors start with the file's name.
#pragma once

#include <string>

#include "core/bytes.hpp"
#include "io/mesh/mesh.hpp"

namespace taskdict {

TriangleMesh decode_obj(std::string bytes, const std::string& name);
TriangleMesh decode_off(std::string bytes, const std::string& name);
TriangleMesh decode_ply(std::string bytes, const std::string& name);
TriangleMesh decode_stl(std::string bytes, const std::string& name);

TriangleMesh read_tosca_pair(const Path& vert_file, const Path& tri_file);

/// By the names of the file's matrices.
bool has_matlab_mesh(const Path& path);
TriangleMesh read_matlab_mesh(const Path& path);

}  // namespace taskdict
