// The edits behind the transformations. Each takes a repaired surface of area 1, so that areas are
// shares and lengths are in roots of the area. They may add vertices, and move or remove none.
#pragma once

#include "core/random.hpp"
#include "io/mesh/mesh.hpp"

namespace taskdict {

/// Joins parts that are near in space and far apart on the surface, by up to `count` tubes.
void weld(TriangleMesh& mesh, int count, Random& random);

/// Removes one connected part, from an extremity inwards, and leaves the rest connected.
void cut_away(TriangleMesh& mesh, double area, Random& random);

/// Removes up to `count` discs of `area` each, which touch neither each other nor a boundary.
void punch_holes(TriangleMesh& mesh, int count, double area, Random& random);

/// Tries a share of the edges, and flips those where the surface is nearly flat.
void flip_edges(TriangleMesh& mesh, double share, Random& random);

/// Splits a share of the edges, each at a random point.
void split_edges(TriangleMesh& mesh, double share, Random& random);

/// Halves large triangles until whole ones can make up any area closely enough.
void split_large_triangles(TriangleMesh& mesh);

}  // namespace taskdict
