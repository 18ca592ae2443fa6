#pragma once

#include <vector>

#include "io/mesh/mesh.hpp"
#include "linalg/sparse/sparse.hpp"

namespace taskdict {

/// The two sides of Lφ = λMφ.
struct Laplacian {
  SparseMatrix stiffness;     ///< L: −(cot α + cot β)/2 on each edge, and rows that add up to 0.
  std::vector<double> areas;  ///< The diagonal of M: a third of the triangles at each vertex.
};

/// Every vertex must be in a triangle, and every triangle have three different corners. Slivers
/// are thickened, so L is finite and positive semidefinite, and M is positive.
Laplacian cotangent_laplacian(const TriangleMesh& mesh);

/// The same on the intrinsic Delaunay triangulation of the mesh, where no edge has a negative
/// weight. Slivers are thickened by lengthening all edges of the mesh alike.
Laplacian delaunay_laplacian(const TriangleMesh& mesh);

}  // namespace taskdict
