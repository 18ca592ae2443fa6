#pragma once

#include "io/mesh/mesh.hpp"
#include "report/image.hpp"

namespace taskdict::report {

/// Draws vertices as `viewed` gives them on a white square of `size` pixels a side, in a parallel
/// projection. Both sides of a triangle are lit. Without a value for each vertex the mesh is grey.
Image render(std::span<const Point> vertices, std::span<const Triangle> triangles,
             std::span<const float> values, Index size);

}  // namespace taskdict::report
