#include "geometry/mesh/topology.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace taskdict {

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

}  // namespace taskdict
