// A weld removes a disc on each side of a gap and joins the rims by a tube: one more handle.
#include <algorithm>

#include "geometry/mesh/vector3.hpp"
#include "geometry/perturb/contacts.hpp"
#include "geometry/perturb/disc.hpp"
#include "geometry/perturb/edits.hpp"

namespace taskdict {
namespace {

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
