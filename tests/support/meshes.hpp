// Meshes whose answers are known, and ways to spoil them.
#pragma once

#include "core/random.hpp"
#include "geometry/descriptors/describe.hpp"
#include "io/mesh/mesh.hpp"

namespace taskdict {

/// The unit sphere, with 10·4^subdivisions + 2 vertices and all symmetries of an icosahedron.
TriangleMesh icosphere(int subdivisions);

/// A lumpy ellipsoid with no symmetry.
TriangleMesh potato(int subdivisions);

/// A flat rectangle of unit squares, each cut in two.
TriangleMesh sheet(int width, int height);

/// The twelve triangles of a box with these sides.
TriangleMesh box(const Point& sides);

/// Each of the first `count` triangles cut in four, at vertices of its own. That leaves T-junctions
/// where the others begin.
TriangleMesh quartered(TriangleMesh mesh, std::size_t count);

/// Each triangle with vertices of its own, shrunk by this share about its centre.
TriangleMesh cracked(const TriangleMesh& mesh, double share);

/// Appends a scaled and moved copy of `part`.
void add_part(TriangleMesh& mesh, const TriangleMesh& part, double scale, const Point& offset);

/// Up to 60 random triangles on a few points of a small grid: every kind of degeneracy at once.
TriangleMesh tangle(Random random);

/// Default descriptors from fewer eigenpairs.
DescribeOptions brief_options();

bool same_bits(const MeshDescription& a, const MeshDescription& b);

}  // namespace taskdict
