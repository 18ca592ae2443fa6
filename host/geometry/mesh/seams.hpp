// Boundary edges that lie on each other, as in a triangle soup or along a texture's seam. Joining
// only these leaves apart the parts that touch at a vertex or away from their boundaries.
#pragma once

#include "geometry/mesh/topology.hpp"

namespace taskdict {

/// Joins the ends of boundary edges that have the same two end positions.
DisjointSets exact_seams(const TriangleMesh& mesh);

/// Joins the ends of each boundary edge to those of the nearest other, if rounding can explain the
/// gap. The coordinates must be small enough to square.
DisjointSets rounded_seams(const TriangleMesh& mesh);

}  // namespace taskdict
