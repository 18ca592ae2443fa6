#pragma once

#include <span>
#include <vector>

#include "io/mesh/mesh.hpp"

namespace taskdict {

/// Appends the n − 2 triangles of a polygon with n corners, oriented as it is. They tile a simple
/// polygon, convex or not; a convex one becomes the fan about its first corner.
void triangulate(std::span<const Point> vertices, std::span<const int> corners,
                 std::vector<Triangle>& triangles);

}  // namespace taskdict
