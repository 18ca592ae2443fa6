#include "geometry/perturb/disc.hpp"

#include <algorithm>
#include <map>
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
