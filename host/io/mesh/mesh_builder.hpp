// The mesh readers, and what they share.
#pragma once

#include <span>
#include <string>
#include <vector>

#include <cmath>
#include <map>
#include "core/bytes.hpp"
#include "io/mesh/mesh.hpp"
#include "io/scanner.hpp"

namespace taskdict {

/// Of vertices, and of triangles. Six sides for each triangle can still be numbered by an `int`.
constexpr Index max_mesh_size = 200'000'000;

/// Gathers what a mesh reader finds, and refuses at the scanner's place whatever would break the
/// promises of `TriangleMesh`. Faces may come before their vertices.
class MeshBuilder {
 public:
  static constexpr Index max_corners = 10'000;

  /// The file holds `vertex_count` vertices, and numbers them from `first_number`.
  MeshBuilder(const Scanner& scanner, Index vertex_count, Index first_number = 0);

  Index vertices_so_far() const { return std::ssize(mesh_.vertices); }

  void add_vertex(const Point& point);
  void add_corner(Index number);
  /// Makes a face of the corners added since the last one.
  void end_face();

  /// Call it once, after all the vertices are added.
  TriangleMesh finish();

 private:
  const Scanner& scanner_;
  Index vertex_count_;
  Index first_number_;
  TriangleMesh mesh_;
  std::map<Index, std::string> undefined_;  // The error for each vertex that is not finite.
  std::vector<int> corners_;
  std::vector<Index> face_starts_ = {0};
  Index triangle_count_ = 0;
};

inline bool is_finite(const Point& point) {
  return std::isfinite(point[0]) && std::isfinite(point[1]) && std::isfinite(point[2]);
}
void require_finite(const Point& point, const Scanner& scanner);
Index require_whole(double number, const Scanner& scanner);
void require_mesh_size(Index count, std::string_view items, const Scanner& scanner);

/// Appends the n − 2 triangles of a polygon with n corners, oriented as it is. They tile a simple
/// polygon, convex or not; a convex one becomes the fan about its first corner.
void triangulate(std::span<const Point> vertices, std::span<const int> corners,
                 std::vector<Triangle>& triangles);

// The readers behind `read_mesh`. Errors start with the file's name.

TriangleMesh decode_obj(std::string bytes, const std::string& name);
TriangleMesh decode_off(std::string bytes, const std::string& name);
TriangleMesh decode_ply(std::string bytes, const std::string& name);
TriangleMesh decode_stl(std::string bytes, const std::string& name);

/// .xyz and .pts.
TriangleMesh decode_3mf(std::string bytes, const std::string& name);
TriangleMesh decode_point_list(std::string bytes, const std::string& name);
/// Whether a .npy file has the shape of a cloud: at least `fewest_cloud_points` rows of 3 or 6.
bool has_cloud_array(const Path& path);
TriangleMesh decode_cloud_array(std::string bytes, const std::string& name);
/// glTF, GLB and 3MF.
TriangleMesh read_scene(const Path& path);
TriangleMesh read_tosca_pair(const Path& vert_file, const Path& tri_file);

/// By the names of the file's matrices.
bool has_matlab_mesh(const Path& path);
TriangleMesh read_matlab_mesh(const Path& path);

}  // namespace taskdict
