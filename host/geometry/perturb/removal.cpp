// Missing surface: one large part, or several holes.
#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "geometry/mesh/topology.hpp"
#include "geometry/perturb/edge_graph.hpp"
#include "geometry/perturb/edits.hpp"

namespace taskdict {
namespace {

/// Four limbs and a head; on many shapes, further ones would lie on the trunk.
constexpr int extremities = 5;
/// A cut whose flaw is below this share of its area is taken without trying others.
constexpr double cut_tolerance = 0.05;
/// A limb hangs by a thread if it would fall off were the ball larger by this area.
constexpr double thread = 0.03;

/// The connected pieces of a growing set of triangles.
class GrowingComponents {
 public:
  explicit GrowingComponents(const EdgeGraph& graph)
      : graph_(graph), sets_(std::ssize(graph.around)), areas_(graph.around.size()) {}

  void add(int triangle) {
    const Triangle& corners = graph_.mesh.triangles[triangle];
    double area = graph_.areas[triangle];
    for (const int vertex : corners) area += std::exchange(areas_[sets_.root(vertex)], 0);
    for (const int vertex : corners) sets_.join(corners[0], vertex);
    areas_[sets_.root(corners[0])] = area;
    if (area > largest_area()) largest_ = corners[0];
  }

  double largest_area() { return areas_[sets_.root(largest_)]; }
  bool is_in_largest(int vertex) { return sets_.root(vertex) == sets_.root(largest_); }

 private:
  const EdgeGraph& graph_;
  DisjointSets sets_;
  std::vector<double> areas_;  ///< At the roots.
  int largest_ = 0;
};

/// The triangles of a landmark's component, from the farthest to the nearest.
std::vector<int> towards(const TriangleMesh& mesh, const Landmark& tip) {
  std::vector<std::pair<double, int>> sorted;
  for (int triangle = 0; triangle < std::ssize(mesh.triangles); ++triangle) {
    const auto [a, b, c] = mesh.triangles[triangle];
    const double distance = std::min({tip.distances[a], tip.distances[b], tip.distances[c]});
    if (distance < unreachable) sorted.emplace_back(-distance, triangle);
  }
  std::ranges::sort(sorted);
  std::vector<int> triangles(sorted.size());
  std::ranges::copy(std::views::values(sorted), triangles.begin());
  return triangles;
}

struct RemovedPart {
  std::vector<int> triangles;
  /// The area by which it misses, and that of the limbs which it leaves hanging by a thread.
  double flaw = unreachable;
};

/// A ball about a landmark, with whatever it severs from the rest of its component. Putting the
/// triangles back from the far end gives the area that is left for every radius at once.
RemovedPart cut_around(const EdgeGraph& graph, const Landmark& tip, double area_left) {
  const std::vector<int> order = towards(graph.mesh, tip);
  std::vector<double> outside = {0};  // With the first i triangles: their area,
  std::vector<double> left = {0};     // and that of their largest piece.
  GrowingComponents trial(graph);
  for (const int triangle : order) {
    trial.add(triangle);
    outside.push_back(outside.back() + graph.areas[triangle]);
    left.push_back(trial.largest_area());
  }
  const auto miss = [&](double area) { return std::abs(area - area_left); };
  const Index kept = std::ranges::min_element(left, {}, miss) - left.begin();
  const Index deeper = std::ranges::lower_bound(outside, outside[kept] - thread) - outside.begin();
  const double hanging = (outside[deeper] - left[deeper]) - (outside[kept] - left[kept]);

  RemovedPart cut = {.triangles = {}, .flaw = miss(left[kept]) + std::max(hanging, 0.0)};
  GrowingComponents rest(graph);
  for (Index i = 0; i < kept; ++i) rest.add(order[i]);
  for (Index i = 0; i < std::ssize(order); ++i) {
    const int corner = graph.mesh.triangles[order[i]][0];
    if (i >= kept || !rest.is_in_largest(corner)) cut.triangles.push_back(order[i]);
  }
  return cut;
}

}  // namespace

void cut_away(TriangleMesh& mesh, double area, Random& random) {
  split_large_triangles(mesh);
  const EdgeGraph graph(mesh);
  GrowingComponents components(graph);
  for (int triangle = 0; triangle < std::ssize(mesh.triangles); ++triangle) {
    components.add(triangle);
  }
  std::vector<int> body;
  for (int vertex = 0; vertex < std::ssize(mesh.vertices); ++vertex) {
    if (components.is_in_largest(vertex)) body.push_back(vertex);
  }
  area = std::min(area, components.largest_area() / 2);

  const int start = body[random.below(std::ssize(body))];
  std::vector<Landmark> tips = farthest_points(graph, body, start, extremities);
  random.shuffle(tips);
  RemovedPart best;
  for (const Landmark& tip : tips) {
    RemovedPart cut = cut_around(graph, tip, components.largest_area() - area);
    if (cut.flaw < best.flaw) best = std::move(cut);
    if (best.flaw < cut_tolerance * area) break;
  }
  remove_triangles(mesh, best.triangles);
}

void punch_holes(TriangleMesh& mesh, int count, double area, Random& random) {
  split_large_triangles(mesh);
  const EdgeGraph graph(mesh);
  std::vector<bool> taken(mesh.vertices.size());
  for_each_edge(mesh, [&](std::span<const Side> sides) {
    if (sides.size() != 2) taken[sides[0].low] = taken[sides[0].high] = true;
  });

  std::vector<int> removed;
  std::vector<double> chances = graph.areas;
  for (int hole = 0; hole < count; ++hole) {
    for (int triangle = 0; triangle < std::ssize(chances); ++triangle) {
      const auto [a, b, c] = mesh.triangles[triangle];
      if (taken[a] || taken[b] || taken[c]) chances[triangle] = 0;
    }
    const int seed = static_cast<int>(random.weighted(chances));
    if (chances[seed] == 0) break;
    const Disc disc = grow_disc(graph, seed, area, taken);
    removed.insert(removed.end(), disc.triangles.begin(), disc.triangles.end());
  }
  remove_triangles(mesh, removed);
}

}  // namespace taskdict
