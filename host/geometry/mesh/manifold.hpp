#pragma once

#include <vector>

#include "io/mesh/mesh.hpp"

namespace taskdict {

struct Manifold {
  TriangleMesh mesh;         ///< The same triangles in the same order, some turned over.
  std::vector<int> origins;  ///< For each vertex, the one that it is a copy of.
};

/// An oriented manifold, as a half-edge structure needs. The mesh is cut wherever more than two
/// triangles share an edge, fans meet in a vertex, or no orientation fits.
Manifold cut_to_manifold(const TriangleMesh& mesh);

}  // namespace taskdict
