#include "geometry/mesh/topology.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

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

std::vector<Side> sorted_sides(const TriangleMesh& mesh) {
  // A counting sort by the lower vertex leaves only a few sides to compare with each other.
  std::vector<Index> next(mesh.vertices.size() + 1);
  for (const Triangle& corners : mesh.triangles) {
    for (int i = 0; i < 3; ++i) ++next[std::min(corners[i], corners[(i + 1) % 3]) + 1];
  }
  std::partial_sum(next.begin(), next.end(), next.begin());

  std::vector<Side> sides(3 * mesh.triangles.size());
  for (int triangle = 0; triangle < std::ssize(mesh.triangles); ++triangle) {
    for (int i = 0; i < 3; ++i) {
      const int from = mesh.triangles[triangle][i];
      const int to = mesh.triangles[triangle][(i + 1) % 3];
      const auto [low, high] = std::minmax(from, to);
      sides[next[low]++] = {low, high, triangle, from < to};
    }
  }
  Index first = 0;
  for (const Index last : next) {
    std::sort(sides.begin() + first, sides.begin() + last, [](const Side& a, const Side& b) {
      return std::tie(a.high, a.triangle) < std::tie(b.high, b.triangle);
    });
    first = last;
  }
  return sides;
}

std::vector<int> remove_unused_vertices(TriangleMesh& mesh) {
  std::vector<int> new_index(mesh.vertices.size(), -1);
  for (const Triangle& corners : mesh.triangles) {
    for (const int vertex : corners) new_index[vertex] = 0;
  }
  int kept = 0;
  for (Index vertex = 0; vertex < std::ssize(new_index); ++vertex) {
    if (new_index[vertex] < 0) continue;
    mesh.vertices[kept] = mesh.vertices[vertex];
    new_index[vertex] = kept++;
  }
  mesh.vertices.resize(kept);
  for (Triangle& corners : mesh.triangles) {
    for (int& vertex : corners) vertex = new_index[vertex];
  }
  return new_index;
}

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
