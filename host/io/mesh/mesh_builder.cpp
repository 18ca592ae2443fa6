#include "io/mesh/mesh_builder.hpp"

#include <algorithm>
#include <cmath>

#include "io/mesh/polygon.hpp"

namespace taskdict {

MeshBuilder::MeshBuilder(const Scanner& scanner, Index vertex_count, Index first_number)
    : scanner_(scanner), vertex_count_(vertex_count), first_number_(first_number) {
  require_mesh_size(vertex_count, "vertices", scanner);
}

void MeshBuilder::add_vertex(const Point& point) {
  require_finite(point, scanner_);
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
