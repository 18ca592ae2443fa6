// Arithmetic in three dimensions.
#pragma once

#include <cmath>

#include "io/mesh/mesh.hpp"

namespace taskdict {

constexpr Point x_axis = {1, 0, 0};
constexpr Point y_axis = {0, 1, 0};
constexpr Point z_axis = {0, 0, 1};

inline Point operator+(const Point& a, const Point& b) {
  return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
}

inline Point operator-(const Point& a, const Point& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

inline Point operator*(double factor, const Point& a) {
  return {factor * a[0], factor * a[1], factor * a[2]};
}

inline double dot(const Point& a, const Point& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

inline Point cross(const Point& a, const Point& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

inline double length(const Point& a) {
  return std::sqrt(dot(a, a));
}

/// The normal of a triangle, as long as the triangle's area.
inline Point area_vector(const Point& a, const Point& b, const Point& c) {
  return 0.5 * cross(b - a, c - a);
}

inline Point area_vector(const TriangleMesh& mesh, const Triangle& corners) {
  return area_vector(mesh.vertices[corners[0]], mesh.vertices[corners[1]],
                     mesh.vertices[corners[2]]);
}

/// Turned by `angle` radians about a unit axis through the origin (Rodrigues' formula).
inline Point rotated(const Point& a, const Point& axis, double angle) {
  const Point along = dot(a, axis) * axis;
  return along + std::cos(angle) * (a - along) + std::sin(angle) * cross(axis, a);
}

}  // namespace taskdict
