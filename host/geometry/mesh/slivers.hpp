// Triangles too thin for their cotangents to mean anything.
#pragma once

#include "geometry/mesh/lengths.hpp"
#include "io/mesh/mesh.hpp"

namespace taskdict {

Lengths side_lengths(const TriangleMesh& mesh, const Triangle& corners);

double typical_side(const TriangleMesh& mesh);

/// What to add to each side of a sliver; 0 for a sound triangle. To remove a sliver instead would
/// cut a slit into the surface.
double thickening(const Lengths& sides, double typical);

Index count_slivers(const TriangleMesh& mesh);

/// Removes the long slivers that alone lead to a vertex, and returns how many. They leave no slit,
/// and thickening would give them an area that grows with their length.
Index remove_spikes(TriangleMesh& mesh);

}  // namespace taskdict
