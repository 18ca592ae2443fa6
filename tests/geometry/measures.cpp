#include "geometry/measures.hpp"

#include <algorithm>
#include <numbers>
#include <set>

#include "geometry/mesh/topology.hpp"
#include "geometry/mesh/vector3.hpp"

namespace taskdict {
namespace {

using Arrows = std::set<std::pair<int, int>>;

Index count_connected(const Arrows& arrows, Index vertices) {
  DisjointSets sets(vertices);
  for (const auto& [from, to] : arrows) sets.join(from, to);
  std::set<int> roots;
  for (const auto& [from, to] : arrows) roots.insert(sets.root(from));
  return std::ssize(roots);
}

std::array<Point, 3> places(const TriangleMesh& mesh, const Triangle& corners) {
  return {mesh.vertices[corners[0]], mesh.vertices[corners[1]], mesh.vertices[corners[2]]};
}

double distance_to_triangle(const Point& point, const std::array<Point, 3>& corners) {
  const Point normal = area_vector(corners[0], corners[1], corners[2]);
  bool is_above = true;
  double nearest = HUGE_VAL;
  for (int i = 0; i < 3; ++i) {
    const Point side = corners[(i + 1) % 3] - corners[i];
    const Point offset = point - corners[i];
    is_above = is_above && dot(cross(side, offset), normal) >= 0;
    const double along = std::clamp(dot(offset, side) / dot(side, side), 0.0, 1.0);
    nearest = std::min(nearest, length(offset - along * side));
  }
  return is_above ? std::abs(dot(point - corners[0], normal)) / length(normal) : nearest;
}

}  // namespace

Census census(const TriangleMesh& mesh) {
  Arrows arrows;
  Arrows edges;
  std::set<int> vertices;
  for (const Triangle& corners : mesh.triangles) {
    for (int i = 0; i < 3; ++i) {
      arrows.emplace(corners[i], corners[(i + 1) % 3]);
      edges.insert(std::minmax(corners[i], corners[(i + 1) % 3]));
      vertices.insert(corners[i]);
    }
  }
  Arrows boundary = arrows;
  for (const auto& [from, to] : arrows) boundary.erase({to, from});
  return {.euler = std::ssize(vertices) - std::ssize(edges) + std::ssize(mesh.triangles),
          .components = count_connected(edges, std::ssize(mesh.vertices)),
          .boundaries = count_connected(boundary, std::ssize(mesh.vertices)),
          .faults = 3 * std::ssize(mesh.triangles) - std::ssize(arrows)};
}

double area_of(const TriangleMesh& mesh) {
  double area = 0;
  for (const Triangle& corners : mesh.triangles) area += length(area_vector(mesh, corners));
  return area;
}

double farthest_from(const TriangleMesh& surface, const TriangleMesh& mesh) {
  std::set<Point> points;
  for (const Triangle& corners : mesh.triangles) {
    const auto [a, b, c] = places(mesh, corners);
    points.insert({a, b, c, (1.0 / 3) * (a + b + c)});
  }
  double farthest = 0;
  for (const Point& point : points) {
    double nearest = HUGE_VAL;
    for (const Triangle& corners : surface.triangles) {
      nearest = std::min(nearest, distance_to_triangle(point, places(surface, corners)));
      if (nearest <= farthest) break;
    }
    farthest = std::max(farthest, nearest);
  }
  return farthest;
}

TriangleMesh missing_from(const TriangleMesh& other, const TriangleMesh& mesh) {
  std::set<std::array<Point, 3>> present;
  for (const Triangle& corners : other.triangles) present.insert(places(other, corners));
  TriangleMesh missing = mesh;
  std::erase_if(missing.triangles,
                [&](const Triangle& corners) { return present.contains(places(mesh, corners)); });
  return missing;
}

TriangleMesh horseshoe() {
  constexpr int rings = 81;
  constexpr int spokes = 12;
  constexpr double pi = std::numbers::pi;
  TriangleMesh mesh;
  for (int ring = 0; ring < rings; ++ring) {
    const int in_bend = std::clamp(ring, 35, 45);
    const double angle = pi * (in_bend - 35) / 10;
    const Point outwards = {std::cos(angle), -std::sin(angle), 0};
    const Point centre = outwards + 0.3 * std::abs(ring - in_bend) * y_axis;
    for (int i = 0; i < spokes; ++i) {
      const double turn = 2 * pi * i / spokes;
      mesh.vertices.push_back(centre + 0.7 * (std::cos(turn) * outwards + std::sin(turn) * z_axis));
      const int a = ring * spokes + i;
      const int b = ring * spokes + (i + 1) % spokes;
      if (ring > 0) mesh.triangles.push_back({a, b, a - spokes});
      if (ring > 0) mesh.triangles.push_back({b, b - spokes, a - spokes});
      if (ring == 0) mesh.triangles.push_back({a, b, rings * spokes});
      if (ring == rings - 1) mesh.triangles.push_back({b, a, rings * spokes + 1});
    }
  }
  mesh.vertices.insert(mesh.vertices.end(), {{1, 10.8, 0}, {-1, 10.8, 0}});
  return mesh;
}

}  // namespace taskdict
