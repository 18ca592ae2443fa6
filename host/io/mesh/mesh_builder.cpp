#include "io/mesh/mesh_builder.hpp"

#include <algorithm>
#include <cmath>

namespace taskdict {
namespace {

// Ear clipping (Meisters 1975), in the coordinate plane that the polygon faces most.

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

MeshBuilder::MeshBuilder(const Scanner& scanner, Index vertex_count, Index first_number)
    : scanner_(scanner), vertex_count_(vertex_count), first_number_(first_number) {
  require_mesh_size(vertex_count, "vertices", scanner);
}

void MeshBuilder::add_vertex(const Point& point) {
  if (!is_finite(point))
    undefined_[vertices_so_far()] = scanner_.located("a coordinate is not finite");
  mesh_.vertices.push_back(point);
}

void MeshBuilder::add_corner(Index number) {
  if (number < first_number_ || number - first_number_ >= vertex_count_) {
    scanner_.fail("vertex index {} is out of range: there are {} vertices, numbered from {}",
                  number, vertex_count_, first_number_);
  }
  if (std::ssize(corners_) - face_starts_.back() == max_corners) {
    scanner_.fail("a face has more than the limit of {} corners", max_corners);
  }
  corners_.push_back(static_cast<int>(number - first_number_));
}

void MeshBuilder::end_face() {
  triangle_count_ += std::max<Index>(std::ssize(corners_) - face_starts_.back() - 2, 0);
  require_mesh_size(triangle_count_, "triangles", scanner_);
  face_starts_.push_back(std::ssize(corners_));
}

TriangleMesh MeshBuilder::finish() {
  // Scanners mark the places that they missed so, and no face uses those.
  for (std::size_t i = 0; i < corners_.size() && !undefined_.empty(); ++i) {
    if (undefined_.contains(corners_[i])) throw InputError(undefined_.at(corners_[i]));
  }
  if (corners_.empty())
    std::erase_if(mesh_.vertices, [](const Point& point) { return !is_finite(point); });
  for (Point& point : mesh_.vertices) point = is_finite(point) ? point : Point();
  mesh_.stored_faces = std::ssize(face_starts_) - 1;
  mesh_.triangles.reserve(triangle_count_);
  for (Index face = 0; face < mesh_.stored_faces; ++face) {
    const std::span<const int> corners(corners_.begin() + face_starts_[face],
                                       corners_.begin() + face_starts_[face + 1]);
    triangulate(mesh_.vertices, corners, mesh_.triangles);
  }
  return std::move(mesh_);
}

void require_finite(const Point& point, const Scanner& scanner) {
  for (const double coordinate : point) {
    if (!std::isfinite(coordinate)) scanner.fail("a coordinate is not finite: {}", coordinate);
  }
}

Index require_whole(double number, const Scanner& scanner) {
  if (number != std::trunc(number) || std::abs(number) > 0x1p53) {
    scanner.fail("expected a whole number, found {}", number);
  }
  return static_cast<Index>(number);
}

void require_mesh_size(Index count, std::string_view items, const Scanner& scanner) {
  if (count > max_mesh_size) {
    scanner.fail("{} {} are more than the limit of {}", count, items, max_mesh_size);
  }
}

}  // namespace taskdict
