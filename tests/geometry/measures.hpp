// What a transformation must keep or change, by brute force.
#pragma once

#include "io/mesh/mesh.hpp"

namespace taskdict {

struct Census {
  Index euler = 0;  ///< Vertices − edges + faces.
  Index components = 0;
  Index boundaries = 0;  ///< Connected sets of boundary edges.
  Index faults = 0;      ///< Edges that two triangles run along in the same direction.

  bool operator==(const Census&) const = default;
};

Census census(const TriangleMesh& mesh);

double area_of(const TriangleMesh& mesh);

/// The most by which a corner or the centre of a triangle of `mesh` is away from `surface`.
double farthest_from(const TriangleMesh& surface, const TriangleMesh& mesh);

/// The triangles of `mesh` that `other` does not have, in the same place. Keeps all vertices.
TriangleMesh missing_from(const TriangleMesh& other, const TriangleMesh& mesh);

/// A closed tube, bent into a U whose arms run along the y axis at x = ±1 and are 0.6 apart.
TriangleMesh horseshoe();

}  // namespace taskdict
