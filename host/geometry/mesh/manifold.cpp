#include "geometry/mesh/manifold.hpp"

#include <algorithm>

#include "geometry/mesh/topology.hpp"

namespace taskdict {
namespace {

/// Triangle t is 2t as it stands and 2t + 1 turned over. Neighbours join the states that agree,
/// unless that contradicts the choices so far, as it does once round a Möbius strip.
void orient(TriangleMesh& mesh) {
  DisjointSets states(2 * std::ssize(mesh.triangles));
  for_each_edge(mesh, [&](std::span<const Side> sides) {
    if (sides.size() != 2) return;
    const int a = 2 * sides[0].triangle;
    const int b = 2 * sides[1].triangle + (sides[0].rising == sides[1].rising ? 1 : 0);
    if (states.root(a) == states.root(b ^ 1)) return;
    states.join(a, b);
    states.join(a ^ 1, b ^ 1);
  });
  for (int t = 0; t < std::ssize(mesh.triangles); ++t) {
    if (states.root(2 * t) % 2 == 1) std::swap(mesh.triangles[t][1], mesh.triangles[t][2]);
  }
}

}  // namespace

Manifold cut_to_manifold(const TriangleMesh& mesh) {
  Manifold manifold = {.mesh = mesh, .origins = {}};
  orient(manifold.mesh);
  std::vector<Triangle>& triangles = manifold.mesh.triangles;

  // Corner i of triangle t is 3t + i. Those that meet across sound edges make a fan.
  DisjointSets fans(3 * std::ssize(triangles));
  const auto corner = [&](const Side& side, int vertex) {
    const Triangle& corners = triangles[side.triangle];
    return 3 * side.triangle +
           static_cast<int>(std::ranges::find(corners, vertex) - corners.begin());
  };
  for_each_edge(manifold.mesh, [&](std::span<const Side> sides) {
    if (sides.size() != 2 || sides[0].rising == sides[1].rising) return;
    for (const int vertex : {sides[0].low, sides[0].high}) {
      fans.join(corner(sides[0], vertex), corner(sides[1], vertex));
    }
  });

  manifold.mesh.vertices.clear();
  for (int i = 0; i < 3 * std::ssize(triangles); ++i) {
    int& vertex = triangles[i / 3][i % 3];
    if (const int first = fans.root(i); first != i) {
      vertex = triangles[first / 3][first % 3];
    } else {
      manifold.origins.push_back(vertex);
      manifold.mesh.vertices.push_back(mesh.vertices[vertex]);
      vertex = static_cast<int>(manifold.origins.size()) - 1;
    }
  }
  return manifold;
}

}  // namespace taskdict
