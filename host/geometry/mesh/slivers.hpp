// Triangles by the lengths of their sides, and those too thin for their cotangents to mean
// anything.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "io/mesh/mesh.hpp"

namespace taskdict {

/// Of the sides opposite the three corners.
using Lengths = std::array<double, 3>;

/// By how much the two shorter sides exceed the third.
inline double slack(Lengths sides) {
  std::ranges::sort(sides);
  return sides[0] + sides[1] - sides[2];
}

/// Heron's formula, bracketed so that thin triangles keep their digits.
inline double triangle_area(Lengths sides) {
  std::ranges::sort(sides);
  const auto [c, b, a] = sides;
  return std::sqrt((a + (b + c)) * (c - (a - b)) * (c + (a - b)) * (a + (b - c))) / 4;
}

/// cot α = (b² + c² − a²) / (4·area), for the angle opposite a.
inline double cotangent(double a, double b, double c, double area) {
  const auto [shorter, longer] = std::minmax(b, c);
  return (shorter * shorter + (longer - a) * (longer + a)) / (4 * area);
}

Lengths side_lengths(const TriangleMesh& mesh, const Triangle& corners);

/// √(2 · the mean area of a triangle), in the mesh's units.
double typical_side(const TriangleMesh& mesh);

/// What to add to each side of a sliver; 0 for a sound triangle. To remove a sliver instead would
/// cut a slit into the surface.
double thickening(const Lengths& sides, double typical);

Index count_slivers(const TriangleMesh& mesh);

/// Removes the long slivers that alone lead to a vertex, and returns how many. They leave no slit,
/// and thickening would give them an area that grows with their length.
Index remove_spikes(TriangleMesh& mesh);

}  // namespace taskdict
