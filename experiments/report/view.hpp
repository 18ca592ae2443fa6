// From where a mesh is looked at. Files do not say which way is up, but a collection shows it.
#pragma once

#include <span>

#include "io/mesh/mesh.hpp"

namespace taskdict::report {

enum class Upright { y, z, unknown };

/// The axis on whose zero most of the meshes stand, or else along which most of them are longest.
Upright find_upright(std::span<const TriangleMesh* const> meshes);

/// The vertices with x to the right, y up and z towards the eye, so that the triangles just fit
/// −1 ≤ x, y ≤ 1. It is a three-quarter view: of the front of an upright mesh, and otherwise of the
/// broadest side, however the mesh is turned in its file.
std::vector<Point> viewed(const TriangleMesh& mesh, Upright upright);

}  // namespace taskdict::report
