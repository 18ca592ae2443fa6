// A weld removes a disc on each side of a gap and joins the rims by a tube: one more handle.
#include <algorithm>
#include <vector>

#include "core/random.hpp"
#include "geometry/mesh/topology.hpp"
#include "geometry/mesh/vector3.hpp"
#include "geometry/perturb/edge_graph.hpp"
#include "geometry/perturb/edits.hpp"

namespace taskdict {
namespace {

/// Two triangles that face each other across a small gap, and are far apart on the surface.
struct Contact {
  int from;
  int to;
  double gap;
};

constexpr double widest_gap = 0.2;
/// The geodesic between the two sides is at least this long, and at least `least_detour` times the
/// gap.
constexpr double least_geodesic = 0.15;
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
  std::array<double, landmark_count> landmark_distances;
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
      for (const int v : triangles[triangle])
        site.landmark_distances[i] += landmarks[i].distances[v] / 3;
    }
    sites.push_back(site);
  }
  return sites;
}

/// By the triangle inequality, d(a, b) ≥ |d(l, a) − d(l, b)| for every landmark l.
double geodesic_lower_bound(const Site& a, const Site& b) {
  double bound = 0;
  for (int i = 0; i < landmark_count; ++i) {
    bound = std::max(bound, std::abs(a.landmark_distances[i] - b.landmark_distances[i]));
  }
  return bound;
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
          geodesic_lower_bound(from, to) >= std::max(least_geodesic, least_detour * gap)) {
        nearest = {.from = from.triangle, .to = to.triangle, .gap = gap};
      }
    }
    if (nearest.to >= 0) contacts.push_back(nearest);
  }
  return contacts;
}

/// The nearest contact of each of some random triangles, on a surface of area 1. The gaps lie
/// outside the shape; only if there are no such gaps, they may lie inside.
std::vector<Contact> find_contacts(const EdgeGraph& graph, Random& random) {
  const std::vector<Site> sites = draw_sites(graph, random);
  const std::vector<Contact> outside = nearest_contacts(sites, false);
  return outside.empty() ? nearest_contacts(sites, true) : outside;
}

constexpr double weld_area = 0.0015;
constexpr double weld_radius = 0.022;  ///< Of a flat disc of that area.

/// Walks round both rims at the same pace.
std::vector<Triangle> tube(const std::vector<int>& near, const std::vector<int>& far) {
  const Index n = std::ssize(near);
  const Index m = std::ssize(far);
  std::vector<Triangle> triangles;
  for (Index i = 0, j = 0; i < n || j < m;) {
    const int a = near[i % n];
    const int b = far[j % m];
    const bool is_near_behind = (2 * i + 1) * m < (2 * j + 1) * n;
    triangles.push_back({a, is_near_behind ? near[++i % n] : far[++j % m], b});
  }
  return triangles;
}

/// The tube with the least twist. It runs along `near` as the disc inside that rim did.
std::vector<Triangle> straightest_tube(const TriangleMesh& mesh, const std::vector<int>& near,
                                       std::vector<int> far) {
  std::vector<Triangle> best;
  double least = unreachable;
  for (std::size_t turn = 0; turn < far.size(); ++turn) {
    std::ranges::rotate(far, far.begin() + 1);
    std::vector<Triangle> triangles = tube(near, far);
    double sum = 0;
    for (const auto& [a, next, b] : triangles) sum += length(mesh.vertices[a] - mesh.vertices[b]);
    if (sum < least) {
      least = sum;
      best = std::move(triangles);
    }
  }
  return best;
}

/// Bars a disc's neighbours to the other disc, so that no edge of the tube is there already.
void take_neighbours(const EdgeGraph& graph, const Disc& disc, std::vector<bool>& taken) {
  for (const int vertex : disc.rim) {
    for (const int triangle : graph.around[vertex]) {
      for (const int neighbour : graph.mesh.triangles[triangle]) taken[neighbour] = true;
    }
  }
}

/// Changes nothing if the two sides are too few triangles apart. Otherwise `graph` is spent.
bool bridge(TriangleMesh& mesh, const EdgeGraph& graph, const Contact& contact) {
  std::vector<bool> taken(mesh.vertices.size());
  const Disc near = grow_disc(graph, contact.from, weld_area, taken);
  take_neighbours(graph, near, taken);
  const auto [a, b, c] = mesh.triangles[contact.to];
  if (taken[a] || taken[b] || taken[c]) return false;
  Disc far = grow_disc(graph, contact.to, weld_area, taken);

  const auto normal = [&](int triangle) { return area_vector(mesh, mesh.triangles[triangle]); };
  const Point across = graph.centres[contact.to] - graph.centres[contact.from];
  if (dot(normal(contact.from), across) * dot(normal(contact.to), across) < 0) {
    std::ranges::reverse(far.rim);
  }
  const std::vector<Triangle> wall = straightest_tube(mesh, near.rim, far.rim);
  far.triangles.insert(far.triangles.end(), near.triangles.begin(), near.triangles.end());
  remove_triangles(mesh, far.triangles);
  mesh.triangles.insert(mesh.triangles.end(), wall.begin(), wall.end());
  return true;
}

bool weld_once(TriangleMesh& mesh, Random& random) {
  const EdgeGraph graph(mesh);
  const std::vector<Contact> contacts = find_contacts(graph, random);
  // Wide gaps have far more contacts than narrow ones, so it takes a steep weight to prefer these.
  std::vector<double> chances(contacts.size());
  std::ranges::transform(contacts, chances.begin(), [](const Contact& contact) {
    const double square = (contact.gap + weld_radius) * (contact.gap + weld_radius);
    return 1 / (square * square);
  });
  for (std::size_t left = contacts.size(); left > 0; --left) {
    const Index chosen = random.weighted(chances);
    if (bridge(mesh, graph, contacts[chosen])) return true;
    chances[chosen] = 0;
  }
  return false;
}

}  // namespace

void weld(TriangleMesh& mesh, int count, Random& random) {
  TriangleMesh welded = mesh;
  split_large_triangles(welded);
  // Each search sees the earlier tubes, so that every weld is a short circuit of its own.
  int made = 0;
  while (made < count && weld_once(welded, random)) ++made;
  if (made > 0) mesh = std::move(welded);
}

}  // namespace taskdict
