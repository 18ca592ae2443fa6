// Ear clipping (Meisters 1975), in the coordinate plane that the polygon faces most.
#include "io/mesh/polygon.hpp"

#include <algorithm>
#include <cmath>

namespace taskdict {
namespace {

struct Corner {
  int vertex;
  double x;
  double y;
};

/// Twice the signed area of abc: positive for a left turn.
double turn(const Corner& a, const Corner& b, const Corner& c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/// Drops the largest axis of the normal Σ pᵢ × pᵢ₊₁, so that the outline runs anticlockwise.
std::vector<Corner> flatten(std::span<const Point> vertices, std::span<const int> corners) {
  const Point& origin = vertices[corners[0]];
  Point normal{};
  for (std::size_t i = 1; i + 1 < corners.size(); ++i) {
    const Point& p = vertices[corners[i]];
    const Point& q = vertices[corners[i + 1]];
    for (int axis = 0; axis < 3; ++axis) {
      const int u = (axis + 1) % 3;
      const int v = (axis + 2) % 3;
      normal[axis] +=
          (p[u] - origin[u]) * (q[v] - origin[v]) - (p[v] - origin[v]) * (q[u] - origin[u]);
    }
  }
  const auto axis =
      std::ranges::max_element(normal, {}, [](double x) { return std::abs(x); }) - normal.begin();
  const double mirror = normal[axis] < 0 ? -1 : 1;

  std::vector<Corner> outline;
  outline.reserve(corners.size());
  for (const int vertex : corners) {
    const Point& p = vertices[vertex];
    outline.push_back({vertex, p[(axis + 1) % 3], mirror * p[(axis + 2) % 3]});
  }
  return outline;
}

/// An ear is a convex corner whose triangle holds no other corner. A corner may recur, where an
/// outline runs along a slit to a hole.
bool is_ear(const Corner& a, const Corner& b, const Corner& c, std::span<const Corner> outline) {
  const auto obstructs = [&](const Corner& p) {
    const auto is_at = [&](const Corner& q) { return p.x == q.x && p.y == q.y; };
    return turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0 && !is_at(a) &&
           !is_at(b) && !is_at(c);
  };
  return turn(a, b, c) > 0 && std::ranges::none_of(outline, obstructs);
}

}  // namespace

void triangulate(std::span<const Point> vertices, std::span<const int> corners,
                 std::vector<Triangle>& triangles) {
  if (corners.size() == 3) triangles.push_back({corners[0], corners[1], corners[2]});
  if (corners.size() <= 3) return;

  std::vector<Corner> outline = flatten(vertices, corners);
  std::size_t tip = 1;
  for (std::size_t misses = 0; outline.size() > 3 && misses < outline.size();) {
    const Corner& before = outline[(tip + outline.size() - 1) % outline.size()];
    const Corner& after = outline[(tip + 1) % outline.size()];
    if (is_ear(before, outline[tip], after, outline)) {
      triangles.push_back({before.vertex, outline[tip].vertex, after.vertex});
      outline.erase(outline.begin() + static_cast<Index>(tip));
      misses = 0;
    } else {
      ++tip;
      ++misses;
    }
    tip %= outline.size();
  }
  // One triangle is left, unless the outline has no area or crosses itself.
  for (std::size_t i = 1; i + 1 < outline.size(); ++i) {
    triangles.push_back({outline[0].vertex, outline[i].vertex, outline[i + 1].vertex});
  }
}

}  // namespace taskdict
