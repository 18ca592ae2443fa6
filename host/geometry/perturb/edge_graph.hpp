// Shortest paths along the edges of a mesh, farthest-point sampling, and discs of triangles.
#pragma once

#include <vector>

#include "io/mesh/mesh.hpp"

namespace taskdict {

/// The distance to another component. It is finite so that two of them can be subtracted.
constexpr double unreachable = 1e30;

/// The vertices and edges of a mesh as a graph, however its triangles meet. The mesh must outlive
/// it.
struct EdgeGraph {
  explicit EdgeGraph(const TriangleMesh& surface);

  /// To each vertex, along edges and in the mesh's units, by Dijkstra's algorithm.
  std::vector<double> distances_from(int source) const;

  const TriangleMesh& mesh;
  std::vector<double> areas;             ///< Of the triangles,
  std::vector<Point> centres;            ///< likewise.
  std::vector<std::vector<int>> around;  ///< The triangles at each vertex.
};

/// Vertices that are far apart, such as the ends of limbs, with the distances from each.
struct Landmark {
  int vertex;
  std::vector<double> distances;
};

/// The vertex farthest from `start`, and then each time the one farthest from those so far. They
/// are all among `candidates`.
std::vector<Landmark> farthest_points(const EdgeGraph& graph, const std::vector<int>& candidates,
                                      int start, int count);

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
