// How triangles meet, whatever their orientation and however many share an edge.
#pragma once

#include <span>
#include <vector>

#include "core/disjoint_sets.hpp"
#include "io/mesh/mesh.hpp"

namespace taskdict {

/// Whether a corner comes twice.
constexpr bool is_collapsed(const Triangle& corners) {
  return corners[0] == corners[1] || corners[1] == corners[2] || corners[2] == corners[0];
}

/// One side of one triangle.
struct Side {
  int low;  ///< The smaller of its two vertices.
  int high;
  int triangle;
  bool rising;  ///< Whether the triangle runs from `low` to `high`.
};

/// The sides of all triangles, with those on one edge next to each other.
std::vector<Side> sorted_sides(const TriangleMesh& mesh);

/// Calls visit(sides) with the sides on each edge: one on a boundary, two inside a manifold.
template <class Visit>
void for_each_edge(const TriangleMesh& mesh, const Visit& visit) {
  const std::vector<Side> sides = sorted_sides(mesh);
  for (auto first = sides.begin(), last = first; first != sides.end(); first = last) {
    while (last != sides.end() && last->low == first->low && last->high == first->high) ++last;
    visit(std::span<const Side>(first, last));
  }
}

/// Removes the vertices that no triangle names, and keeps the order of the rest. Returns the new
/// index of each old vertex, or −1.
std::vector<int> remove_unused_vertices(TriangleMesh& mesh);

struct Manifold {
  TriangleMesh mesh;         ///< The same triangles in the same order, some turned over.
  std::vector<int> origins;  ///< For each vertex, the one that it is a copy of.
};

/// An oriented manifold, as a half-edge structure needs. The mesh is cut wherever more than two
/// triangles share an edge, fans meet in a vertex, or no orientation fits.
Manifold cut_to_manifold(const TriangleMesh& mesh);

}  // namespace taskdict
