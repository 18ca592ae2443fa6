// Pictures of meshes: the colour map, the camera and the rasteriser.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>

#include "io/mesh/mesh.hpp"
#include "taskdict/matrix.hpp"

namespace taskdict::report {

using Colour = std::array<std::uint8_t, 3>;  ///< sRGB
using Image = Matrix<Colour>;

/// From off-white at 0 through orange and red to purple at 1, with evenly falling lightness, so
/// that it reads in grey too. Values beyond the ends are clamped, and NaN is grey.
Colour mapped_colour(float value);

std::string base64(std::string_view bytes);

/// The image as a PNG file in a data: URL.
std::string png_url(const Image& image);

// From where a mesh is looked at. Files do not say which way is up, but a collection shows it.

enum class Upright { y, z, unknown };

/// The axis on whose zero most of the meshes stand, or else along which most of them are longest.
Upright find_upright(std::span<const TriangleMesh* const> meshes);

/// The vertices with x to the right, y up and z towards the eye, so that the triangles just fit
/// −1 ≤ x, y ≤ 1. It is a three-quarter view: of the front of an upright mesh, and otherwise of the
/// broadest side, however the mesh is turned in its file.
std::vector<Point> viewed(const TriangleMesh& mesh, Upright upright);

/// Draws vertices as `viewed` gives them on a white square of `size` pixels a side, in a parallel
/// projection. Both sides of a triangle are lit. Without a value for each vertex the mesh is grey.
Image render(std::span<const Point> vertices, std::span<const Triangle> triangles,
             std::span<const float> values, Index size);

}  // namespace taskdict::report
