#include "geometry/perturb/edge_graph.hpp"

#include <algorithm>
#include <queue>

#include "geometry/mesh/vector3.hpp"

namespace taskdict {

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

}  // namespace taskdict
