#include "report/render.hpp"

#include <algorithm>
#include <limits>
#include <numbers>

#include "geometry/mesh/vector3.hpp"

namespace taskdict::report {
namespace {

constexpr double degree = std::numbers::pi / 180;
using CameraAxes = std::array<Point, 3>;  // Right, up, and towards the eye.

// Of the triangles, since a vertex outside them may lie anywhere.
struct BoundingBox {
  Point low = {};
  Point high = {};

  BoundingBox(std::span<const Point> vertices, std::span<const Triangle> triangles) {
    if (!triangles.empty()) low = high = vertices[triangles[0][0]];
    for (const Triangle& corners : triangles) {
      for (const int vertex : corners) {
        for (int k = 0; k < 3; ++k) {
          low[k] = std::min(low[k], vertices[vertex][k]);
          high[k] = std::max(high[k], vertices[vertex][k]);
        }
      }
    }
  }
  Point centre() const { return 0.5 * low + 0.5 * high; }
  Point radii() const { return 0.5 * high - 0.5 * low; }
};

std::vector<Point> rescaled(std::vector<Point> vertices, const Point& centre, double radius) {
  for (Point& point : vertices) {
    for (int k = 0; k < 3; ++k) point[k] = radius > 0 ? (point[k] - centre[k]) / radius : 0;
  }
  return vertices;
}

// Within the unit cube, so that no square overflows or underflows.
std::vector<Point> in_unit_cube(const TriangleMesh& mesh) {
  const BoundingBox box(mesh.vertices, mesh.triangles);
  return rescaled(mesh.vertices, box.centre(), std::ranges::max(box.radii()));
}

// The surface as a mass at the middle of each triangle, about their centre.
class Moments {
 public:
  Moments(std::span<const Point> vertices, std::span<const Triangle> triangles) {
    Point sum = {};
    double total = std::numeric_limits<double>::min();
    for (const auto& [a, b, c] : triangles) {
      const Point middle = (1.0 / 3) * (vertices[a] + vertices[b] + vertices[c]);
      const double area = length(area_vector(vertices[a], vertices[b], vertices[c]));
      masses_.emplace_back(middle, area);
      sum = sum + area * middle;
      total += area;
    }
    for (auto& [point, area] : masses_) {
      point = point - (1 / total) * sum;
      for (int k = 0; k < 3; ++k) scatter_[k] = scatter_[k] + area * point[k] * point;
    }
  }

  double covariance(const Point& a, const Point& b) const {
    return dot(a, {dot(scatter_[0], b), dot(scatter_[1], b), dot(scatter_[2], b)});
  }
  double variance(const Point& axis) const { return covariance(axis, axis); }

  // Jacobi's rotations, each of which leaves the larger variance on the earlier axis.
  CameraAxes principal_axes() const {
    CameraAxes axes = {x_axis, y_axis, z_axis};
    for (int sweep = 0; sweep < 8; ++sweep) {
      for (const auto& [i, j] : {std::pair{0, 1}, {0, 2}, {1, 2}}) {
        const Point a = axes[i];
        const Point b = axes[j];
        const double angle = std::atan2(2 * covariance(a, b), variance(a) - variance(b)) / 2;
        axes[i] = std::cos(angle) * a + std::sin(angle) * b;
        axes[j] = std::cos(angle) * b - std::sin(angle) * a;
      }
    }
    return axes;
  }

  // The direction of this axis that points away from the long tail, such as the legs.
  Point towards_bulk(const Point& axis) const {
    double skew = 0;
    for (const auto& [point, area] : masses_) skew += area * std::pow(dot(point, axis), 3);
    return (skew > 0 ? -1.0 : 1.0) * axis;
  }

 private:
  std::vector<std::pair<Point, double>> masses_;
  CameraAxes scatter_ = {};
};

// From a little to the right and a little above, which shows depth.
CameraAxes camera(const Moments& masses, Upright upright) {
  Point right = x_axis;
  Point up = upright == Upright::y ? y_axis : z_axis;
  if (upright == Upright::unknown) {
    const CameraAxes principal = masses.principal_axes();
    right = masses.towards_bulk(principal[0]);
    up = masses.towards_bulk(principal[1]);
  }
  const bool is_deep = masses.variance(cross(right, up)) > 2 * masses.variance(right);
  right = rotated(right, up, (is_deep ? 58 : 22) * degree);
  up = rotated(up, right, -10 * degree);
  return {right, up, cross(right, up)};
}

}  // namespace

Upright find_upright(std::span<const TriangleMesh* const> meshes) {
  std::array<std::size_t, 3> standing = {};
  std::array<std::size_t, 3> longest = {};
  for (const TriangleMesh* mesh : meshes) {
    const BoundingBox box(mesh->vertices, mesh->triangles);
    const Point axis = Moments(in_unit_cube(*mesh), mesh->triangles).principal_axes()[0];
    for (const int k : {1, 2}) {
      standing[k] += std::abs(box.low[k]) < 0.1 * box.radii()[k] ? 1 : 0;
      longest[k] += std::abs(axis[k]) > std::cos(30 * degree) ? 1 : 0;
    }
  }
  // Meshes that were moved into a corner stand on both.
  const auto score = [&](int k) {
    return (2 * standing[k] > meshes.size() ? 2 : 0) + (2 * longest[k] > meshes.size() ? 1 : 0);
  };
  return score(2) > score(1) ? Upright::z : score(1) > 0 ? Upright::y : Upright::unknown;
}

std::vector<Point> viewed(const TriangleMesh& mesh, Upright upright) {
  std::vector<Point> vertices = in_unit_cube(mesh);
  const auto [right, up, out] = camera(Moments(vertices, mesh.triangles), upright);
  for (Point& point : vertices) point = {dot(point, right), dot(point, up), dot(point, out)};
  const BoundingBox box(vertices, mesh.triangles);
  return rescaled(std::move(vertices), box.centre(), std::max(box.radii()[0], box.radii()[1]));
}

}  // namespace taskdict::report
