#pragma once

#include <vector>

#include "geometry/perturb/edge_graph.hpp"

namespace taskdict {

/// Triangles inside one simple loop. To remove them lowers the Euler characteristic by 1 and
/// disconnects nothing.
struct Disc {
  std::vector<int> triangles;
  std::vector<int> rim;  ///< Vertices, in the sense of the first triangle.
};

/// Grows a round disc from the triangle `seed`, to as near `area` as whole triangles come. It
/// touches no vertex that is `taken`, except those of the seed, and marks its own as taken.
Disc grow_disc(const EdgeGraph& graph, int seed, double area, std::vector<bool>& taken);

/// Keeps the order of the other triangles, and all vertices.
void remove_triangles(TriangleMesh& mesh, const std::vector<int>& triangles);

}  // namespace taskdict
