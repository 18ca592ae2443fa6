// Meshes whose answers are known, and ways to spoil them.
#pragma once

#include "core/mesh.hpp"
#include "core/random.hpp"
#include "geometry/describe.hpp"

namespace taskdict {

/// The unit sphere, with 10·4^subdivisions + 2 vertices and all symmetries of an icosahedron.
Mesh icosphere(int subdivisions);

/// A lumpy ellipsoid with no symmetry.
Mesh potato(int subdivisions);

/// A flat rectangle of unit squares, each cut in two.
Mesh sheet(int width, int height);

/// Appends a scaled and moved copy of `part`.
void add_part(Mesh& mesh, const Mesh& part, double scale, const Point& offset);

/// Up to 60 random triangles on a few points of a small grid: every kind of degeneracy at once.
Mesh tangle(Random random);

/// Default descriptors from fewer eigenpairs.
DescribeOptions brief_options();

bool same_bits(const Description& a, const Description& b);

}  // namespace taskdict
