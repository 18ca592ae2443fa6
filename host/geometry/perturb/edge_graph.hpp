#pragma once

#include <vector>

#include "io/mesh/mesh.hpp"

namespace taskdict {

/// The distance to another component. It is finite so that two of them can be subtracted.
constexpr double unreachable = 1e30;

/// What it takes to walk over a mesh, however its triangles meet. The mesh must outlive it.
struct EdgeGraph {
  explicit EdgeGraph(const TriangleMesh& surface);

  /// To each vertex, along edges.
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

}  // namespace taskdict
