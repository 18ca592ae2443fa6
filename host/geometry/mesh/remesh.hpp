// Makes the spectrum depend on a surface, and not on how it was cut into triangles. Coordinates
// must be small enough to square.
#pragma once

#include "core/disjoint_sets.hpp"
#include "geometry/mesh/surface.hpp"

namespace taskdict {

DisjointSets coincident_vertices(const TriangleMesh& mesh);

/// Joins the boundary vertices that only a hairline crack parts.
DisjointSets cracks_of(const TriangleMesh& mesh);

/// Cuts each triangle at the boundary vertices that lie on its boundary edges. Returns their
/// number.
Index split_t_junctions(Surface& surface);

/// Halves the edges that are longer than `longest` until none is, if their triangles hold a
/// twentieth of the area. Returns whether it did.
bool refine(Surface& surface, double longest);

/// Merges the vertices in each cell of a grid, so that about 20,000 are left in use. Returns for
/// each vertex the one that it ended in.
std::vector<int> coarsen(TriangleMesh& mesh);

}  // namespace taskdict
