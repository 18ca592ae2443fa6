#pragma once

#include <vector>

#include "io/mesh/mesh.hpp"

namespace taskdict {

/// Collapses edges until at most `max_faces` triangles are left, or until no collapse keeps the
/// topology. Only the triangles change; they must have three different corners. Returns for each
/// vertex the one that it ended in: itself, if it is still in use.
std::vector<int> decimate(TriangleMesh& mesh, Index max_faces);

}  // namespace taskdict
