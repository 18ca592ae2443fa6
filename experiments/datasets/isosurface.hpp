#pragma once

#include <functional>

#include "io/mesh/mesh.hpp"

namespace taskdict {

/// The zero set of a field, followed from where a ray along x from the point `inside` meets it
/// first, as a closed oriented manifold. The field must be negative at that point and in a bounded
/// region only. It is sampled on a cubic grid through the point, `spacing` apart.
TriangleMesh isosurface(const std::function<double(const Point&)>& field, const Point& inside,
                        double spacing);

}  // namespace taskdict
