// Changes to the triangles that keep the surface and its topology.
#include <algorithm>
#include <functional>
#include <set>

#include "geometry/mesh/topology.hpp"
#include "geometry/mesh/vector3.hpp"
#include "geometry/perturb/edits.hpp"

namespace taskdict {
namespace {

constexpr double largest_triangle = 0.005;
/// Of the angle between the normals at an edge that may be flipped: 20°.
constexpr double flat_cosine = 0.94;
/// A flip leaves each triangle at least this share of the two's area, so that it makes no sliver.
constexpr double least_flipped_share = 0.2;

using Sides = std::span<const Side>;

/// The triangle of a side, turned so that the side comes first.
Triangle starting_at(const TriangleMesh& mesh, const Side& side) {
  Triangle corners = mesh.triangles[side.triangle];
  std::ranges::rotate(corners, std::ranges::find(corners, side.rising ? side.low : side.high));
  return corners;
}

/// Offers `edit` each edge whose triangles are still as they were, and returns whether it changed
/// any. `edit` returns whether it changed those of its edge.
bool edit_edges(const TriangleMesh& mesh, const std::function<bool(Sides)>& edit) {
  std::vector<bool> changed(mesh.triangles.size());
  const auto is_changed = [&](const Side& side) -> bool { return changed[side.triangle]; };
  for_each_edge(mesh, [&](Sides sides) {
    if (std::ranges::any_of(sides, is_changed) || !edit(sides)) return;
    for (const Side& side : sides) changed[side.triangle] = true;
  });
  return std::ranges::count(changed, true) > 0;
}

void split_edge(TriangleMesh& mesh, Sides sides, double position) {
  const Point low = mesh.vertices[sides[0].low];
  const int middle = static_cast<int>(mesh.vertices.size());
  mesh.vertices.push_back(low + position * (mesh.vertices[sides[0].high] - low));
  for (const Side& side : sides) {
    const auto [a, b, c] = starting_at(mesh, side);
    mesh.triangles[side.triangle] = {a, middle, c};
    mesh.triangles.push_back({middle, b, c});
  }
}

/// Whether the diagonal a–b of the quadrilateral a, d, b, c can give way to c–d.
bool can_flip(const TriangleMesh& mesh, int a, int b, int c, int d) {
  const auto is_flat = [](const Point& u, const Point& v) {
    return dot(u, v) > flat_cosine * length(u) * length(v);
  };
  const Point left = area_vector(mesh, {c, a, d});
  const Point right = area_vector(mesh, {d, b, c});
  return is_flat(area_vector(mesh, {a, b, c}), area_vector(mesh, {b, a, d})) &&
         is_flat(left, right) &&
         std::min(length(left), length(right)) >= least_flipped_share * length(left + right);
}

}  // namespace

void flip_edges(TriangleMesh& mesh, double share, Random& random) {
  std::set<std::pair<int, int>> edges;
  for_each_edge(mesh,
                [&](Sides sides) { edges.emplace_hint(edges.end(), sides[0].low, sides[0].high); });
  edit_edges(mesh, [&](Sides sides) {
    if (random.uniform() >= share || sides.size() != 2) return false;
    const auto [a, b, c] = starting_at(mesh, sides[0]);
    const int d = starting_at(mesh, sides[1])[2];
    if (!can_flip(mesh, a, b, c, d) || !edges.insert(std::minmax(c, d)).second) return false;
    mesh.triangles[sides[0].triangle] = {c, a, d};
    mesh.triangles[sides[1].triangle] = {d, b, c};
    return true;
  });
}

void split_edges(TriangleMesh& mesh, double share, Random& random) {
  edit_edges(mesh, [&](Sides sides) {
    if (random.uniform() >= share) return false;
    split_edge(mesh, sides, random.uniform(0.25, 0.75));
    return true;
  });
}

void split_large_triangles(TriangleMesh& mesh) {
  const auto is_longest_of_large = [&](const Side& side) {
    const Triangle corners = starting_at(mesh, side);
    const auto span = [&](int i, int j) {
      return length(mesh.vertices[corners[i]] - mesh.vertices[corners[j]]);
    };
    // The margin lets one of several equal sides win, however they are rounded.
    return length(area_vector(mesh, corners)) > largest_triangle &&
           span(0, 1) > 0.999 * std::max(span(1, 2), span(2, 0));
  };
  const auto halve = [&](Sides sides) {
    if (std::ranges::none_of(sides, is_longest_of_large)) return false;
    split_edge(mesh, sides, 0.5);
    return true;
  };
  while (edit_edges(mesh, halve)) {
  }
}

}  // namespace taskdict
