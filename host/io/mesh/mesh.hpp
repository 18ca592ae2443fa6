#pragma once

#include <array>
#include <vector>

#include "contract/matrix_view.hpp"

namespace taskdict {

using Point = std::array<double, 3>;
using Triangle = std::array<int, 3>;

constexpr Index fewest_cloud_points = 16;

/// A surface as its file gives it: finite vertices in the file's order, and polygons cut into
/// triangles. Every corner names a vertex; nothing else is promised. A point cloud has no faces.
struct TriangleMesh {
  std::vector<Point> vertices;
  std::vector<Triangle> triangles;
  Index stored_faces = 0;  ///< The file's polygons, before they were cut.

  bool is_cloud() const { return stored_faces == 0 && triangles.empty(); }
};

}  // namespace taskdict
