// A triangle known only by the lengths of its sides.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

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

}  // namespace taskdict
