#include "geometry/perturb/edge_graph.hpp"

#include <algorithm>
#include <map>
#include <queue>
#include <set>

#include "geometry/mesh/vector3.hpp"

namespace taskdict {
namespace {

/// From each vertex of a loop to the next.
using Loop = std::map<int, int>;

/// Takes a triangle into the loop, unless the loop would touch itself or a taken vertex.
bool enclose(Loop& loop, Triangle corners, const std::vector<bool>& taken) {
  const auto leads = [&](int from, int to) { return loop.contains(from) && loop.at(from) == to; };
  std::ranges::sort(corners);
  do {
    const auto [a, b, c] = corners;
    if (!leads(a, b)) continue;
    if (!taken[c]) {
      loop[a] = c;
      loop[c] = b;
      return true;
    }
    if (leads(b, c) && loop.size() > 3) {
      loop[a] = c;
      loop.erase(b);
      return true;
    }
  } while (std::ranges::next_permutation(corners).found);
  return false;
}

}  // namespace

EdgeGraph::EdgeGraph(const TriangleMesh& surface) : mesh(surface), around(surface.vertices.size()) {
  for (int triangle = 0; triangle < std::ssize(mesh.triangles); ++triangle) {
    const auto [a, b, c] = mesh.triangles[triangle];
    areas.push_back(length(area_vector(mesh, {a, b, c})));
    centres.push_back((1.0 / 3) * (mesh.vertices[a] + mesh.vertices[b] + mesh.vertices[c]));
    for (const int vertex : {a, b, c}) around[vertex].push_back(triangle);
  }
}

std::vector<double> EdgeGraph::distances_from(int source) const {
  using Arrival = std::pair<double, int>;
  std::vector<double> distances(mesh.vertices.size(), unreachable);
  std::priority_queue<Arrival, std::vector<Arrival>, std::greater<>> queue;
  queue.emplace(distances[source] = 0, source);
  while (!queue.empty()) {
    const auto [distance, from] = queue.top();
    queue.pop();
    if (distance > distances[from]) continue;
    for (const int triangle : around[from]) {
      for (const int to : mesh.triangles[triangle]) {
        if (distances[to] <= distance) continue;
        const double further = distance + length(mesh.vertices[to] - mesh.vertices[from]);
        if (further < distances[to]) queue.emplace(distances[to] = further, to);
      }
    }
  }
  return distances;
}

std::vector<Landmark> farthest_points(const EdgeGraph& graph, const std::vector<int>& candidates,
                                      int start, int count) {
  std::vector<Landmark> landmarks;
  std::vector<double> nearest = graph.distances_from(start);
  for (int i = 0; i < count; ++i) {
    const int vertex = std::ranges::max(candidates, {}, [&](int v) { return nearest[v]; });
    landmarks.push_back({vertex, graph.distances_from(vertex)});
    const std::vector<double>& distances = landmarks.back().distances;
    for (const int v : candidates) {
      nearest[v] = i == 0 ? distances[v] : std::min(nearest[v], distances[v]);
    }
  }
  return landmarks;
}

Disc grow_disc(const EdgeGraph& graph, int seed, double area, std::vector<bool>& taken) {
  const std::vector<Triangle>& triangles = graph.mesh.triangles;
  std::set<int> inside;
  std::set<std::pair<double, int>> front;  // By the distance from the seed.
  const auto add = [&](int triangle) {
    inside.insert(triangle);
    area -= graph.areas[triangle];
    for (const int vertex : triangles[triangle]) {
      taken[vertex] = true;
      for (const int next : graph.around[vertex]) {
        if (inside.contains(next)) continue;
        front.emplace(length(graph.centres[next] - graph.centres[seed]), next);
      }
    }
  };

  const auto [a, b, c] = triangles[seed];
  Loop loop = {{a, b}, {b, c}, {c, a}};
  add(seed);
  while (!front.empty()) {
    const int nearest = front.extract(front.begin()).value().second;
    if (graph.areas[nearest] > 2 * area) continue;
    if (enclose(loop, triangles[nearest], taken)) add(nearest);
  }

  Disc disc = {.triangles = {inside.begin(), inside.end()}, .rim = {loop.begin()->first}};
  while (disc.rim.size() < loop.size()) disc.rim.push_back(loop.at(disc.rim.back()));
  return disc;
}

void remove_triangles(TriangleMesh& mesh, const std::vector<int>& triangles) {
  constexpr Triangle removed = {-1, -1, -1};
  for (const int triangle : triangles) mesh.triangles[triangle] = removed;
  std::erase(mesh.triangles, removed);
}

}  // namespace taskdict
