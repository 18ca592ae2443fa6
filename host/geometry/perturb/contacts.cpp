#include "geometry/perturb/contacts.hpp"

#include <algorithm>

#include "geometry/mesh/manifold.hpp"
#include "geometry/mesh/topology.hpp"
#include "geometry/mesh/vector3.hpp"

namespace taskdict {
namespace {

constexpr double widest_gap = 0.2;
/// The way over the surface is at least this long, and at least `least_detour` times the gap.
constexpr double shortest_way = 0.15;
constexpr double least_detour = 2.5;
/// Of the angle between a normal and the way across the gap: 60°.
constexpr double facing_cosine = 0.5;

constexpr int site_count = 1500;
constexpr int landmark_count = 10;

/// Of unit length or 0, whatever the order of the corners: out of each component's volume.
std::vector<Point> outward_normals(const EdgeGraph& graph) {
  const TriangleMesh oriented = cut_to_manifold(graph.mesh).mesh;
  DisjointSets components(std::ssize(oriented.vertices));
  for (const auto& [a, b, c] : oriented.triangles) {
    components.join(a, b);
    components.join(a, c);
  }
  std::vector<Point> normals;
  std::vector<double> volumes(oriented.vertices.size());
  for (const Triangle& corners : oriented.triangles) {
    const int root = components.root(corners[0]);
    normals.push_back(area_vector(oriented, corners));
    volumes[root] += dot(normals.back(), oriented.vertices[corners[0]] - oriented.vertices[root]);
  }
  for (Index i = 0; i < std::ssize(normals); ++i) {
    const double side = volumes[components.root(oriented.triangles[i][0])] < 0 ? -1 : 1;
    if (graph.areas[i] > 0) normals[i] = (side / graph.areas[i]) * normals[i];
  }
  return normals;
}

struct Site {
  int triangle;
  Point centre;
  Point normal;
  std::array<double, landmark_count> bearings;  ///< Its distances from the landmarks.
};

/// Evenly spread by area, so that the search costs the same on any mesh.
std::vector<Site> draw_sites(const EdgeGraph& graph, Random& random) {
  const std::vector<Triangle>& triangles = graph.mesh.triangles;
  std::vector<int> drawn;
  std::vector<int> vertices;
  for (int triangle = 0; triangle < std::ssize(triangles); ++triangle) {
    if (random.uniform() >= site_count * graph.areas[triangle]) continue;
    drawn.push_back(triangle);
    vertices.push_back(triangles[triangle][0]);
  }
  if (drawn.empty()) return {};

  const auto landmarks = farthest_points(graph, vertices, vertices[0], landmark_count);
  const std::vector<Point> normals = outward_normals(graph);
  std::vector<Site> sites;
  for (const int triangle : drawn) {
    Site site = {triangle, graph.centres[triangle], normals[triangle], {}};
    for (int i = 0; i < landmark_count; ++i) {
      for (const int v : triangles[triangle]) site.bearings[i] += landmarks[i].distances[v] / 3;
    }
    sites.push_back(site);
  }
  return sites;
}

/// By the triangle inequality, d(a, b) ≥ |d(l, a) − d(l, b)| for every landmark l.
double least_way(const Site& a, const Site& b) {
  double way = 0;
  for (int i = 0; i < landmark_count; ++i) {
    way = std::max(way, std::abs(a.bearings[i] - b.bearings[i]));
  }
  return way;
}

std::vector<Contact> nearest_contacts(const std::vector<Site>& sites, bool either_side) {
  std::vector<Contact> contacts;
  for (const Site& from : sites) {
    Contact nearest = {.from = from.triangle, .to = -1, .gap = widest_gap};
    for (const Site& to : sites) {
      const Point across = to.centre - from.centre;
      if (dot(across, across) >= nearest.gap * nearest.gap) continue;
      const double gap = length(across);
      const auto faces = [&](double height) {
        return (either_side ? std::abs(height) : height) > facing_cosine * gap;
      };
      if (faces(dot(from.normal, across)) && faces(-dot(to.normal, across)) &&
          least_way(from, to) >= std::max(shortest_way, least_detour * gap)) {
        nearest = {.from = from.triangle, .to = to.triangle, .gap = gap};
      }
    }
    if (nearest.to >= 0) contacts.push_back(nearest);
  }
  return contacts;
}

}  // namespace

std::vector<Contact> find_contacts(const EdgeGraph& graph, Random& random) {
  const std::vector<Site> sites = draw_sites(graph, random);
  const std::vector<Contact> outside = nearest_contacts(sites, false);
  return outside.empty() ? nearest_contacts(sites, true) : outside;
}

}  // namespace taskdict
