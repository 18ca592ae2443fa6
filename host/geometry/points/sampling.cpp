#include <numeric>
#include "core/error.hpp"
#include "core/random.hpp"
#include "geometry/mesh/vector3.hpp"
#include "geometry/points/covariance.hpp"
#include "geometry/points/point_tree.hpp"
#include "geometry/points/points.hpp"
#include "io/mesh/position_table.hpp"

namespace taskdict {
namespace {

constexpr Index drawn_points = 4096;
constexpr Index kept_points = 2048;
constexpr Index key_points = 512;
constexpr Index normal_neighbours = 12;

/// Each triangle's area; 0 if an earlier one has the same corners, as a double-sided face does.
std::vector<double> distinct_areas(const TriangleMesh& mesh, double unit) {
  std::vector<double> areas(mesh.triangles.size());
  PositionTable centres;
  for (std::size_t t = 0; t < areas.size(); ++t) {
    std::array<Point, 3> corners;
    for (int k = 0; k < 3; ++k) corners[k] = unit * mesh.vertices[mesh.triangles[t][k]];
    std::ranges::sort(corners);
    const Index known = centres.size();
    if (centres.number_of(corners[0] + 1.37 * corners[1] + 1.91 * corners[2]) == known)
      areas[t] = length(area_vector(corners[0], corners[1], corners[2]));
  }
  return areas;
}

/// One from each of so many equal stretches of the triangles' areas, laid end to end.
std::vector<Point> draw_from_surface(const TriangleMesh& mesh, double unit) {
  const std::vector<double> areas = distinct_areas(mesh, unit);
  const double step = std::accumulate(areas.begin(), areas.end(), 0.0) / drawn_points;
  if (step == 0) throw input_error("the mesh has no surface: no face has an area");
  Random random(0);
  std::vector<Point> points;
  double ahead = step / 2;
  for (std::size_t t = 0; t < areas.size(); ++t) {
    // Within a triangle they follow a sunflower's spiral, which leaves no clumps.
    const Index count = ahead < areas[t] ? 1 + static_cast<Index>((areas[t] - ahead) / step) : 0;
    ahead += static_cast<double>(count) * step - areas[t];
    const double offset = count > 0 ? random.uniform() : 0;
    for (Index k = 0; k < count; ++k) {
      const double along =
          std::sqrt((static_cast<double>(k) + random.uniform()) / static_cast<double>(count));
      const double across = std::fmod(offset + 0.6180339887 * static_cast<double>(k), 1.0);
      const auto corner = [&](int c) { return unit * mesh.vertices[mesh.triangles[t][c]]; };
      points.push_back(corner(0) + along * (corner(1) - corner(0)) +
                       along * across * (corner(2) - corner(1)));
    }
  }
  return points;
}

/// Orders the points so that near ones follow each other: each half lies to one side of a median.
void order_in_space(std::span<Point> points) {
  if (points.size() <= 2) return;
  Point least = points[0];
  Point most = least;
  for (const Point& point : points) {
    for (int axis = 0; axis < 3; ++axis) {
      least[axis] = std::min(least[axis], point[axis]);
      most[axis] = std::max(most[axis], point[axis]);
    }
  }
  const Point extent = most - least;
  const auto axis = std::ranges::max_element(extent) - extent.begin();
  const std::size_t half = points.size() / 2;
  std::ranges::nth_element(points, points.begin() + static_cast<Index>(half),
                           [&](const Point& a, const Point& b) {
                             return a[axis] != b[axis] ? a[axis] < b[axis] : a < b;
                           });
  order_in_space(points.first(half));
  order_in_space(points.subspan(half));
}

/// Neither the order of the file's points nor their repetition changes the result.
std::vector<Point> draw_from_cloud(std::vector<Point> points, double unit) {
  for (Point& point : points) point = unit * point;
  std::ranges::sort(points);
  points.erase(std::unique(points.begin(), points.end()), points.end());
  const Index count = std::ssize(points);
  if (count <= drawn_points) return points;
  order_in_space(points);
  for (Index i = 0; i < drawn_points; ++i)
    points[i] = points[(2 * i + 1) * count / (2 * drawn_points)];
  points.resize(drawn_points);
  return points;
}

/// The direction in which the nearest points vary least.
Eigen::Vector3d normal_at(const Point& point, std::span<const Point> points,
                          const PointTree& tree) {
  std::array<int, normal_neighbours> nearest{};
  std::array<double, normal_neighbours> distances{};
  tree.nearest(point, nearest, distances);
  Eigen::Vector3d sum = Eigen::Vector3d::Zero();
  Eigen::Matrix3d squares = Eigen::Matrix3d::Zero();
  for (const int i : nearest) {
    const Eigen::Vector3d offset = as_vector(points[i] - point);
    sum += offset;
    squares += offset * offset.transpose();
  }
  return principal_axes(squares - sum * sum.transpose() / normal_neighbours).eigenvectors().col(0);
}

}  // namespace

void require_cloud(const TriangleMesh& cloud) {
  PositionTable distinct;
  for (const Point& point : cloud.vertices) {
    if (distinct.number_of(point) + 1 == fewest_cloud_points) return;
  }
  throw input_error(
      "it has no surface, and its {} distinct points are too few for a cloud, which needs {}",
      distinct.size(), fewest_cloud_points);
}

// A mesh's normals are estimated as a cloud's are, so that a scan finds its model.
PointSample sample_points(const TriangleMesh& shape) {
  if (shape.is_cloud()) require_cloud(shape);
  // A power of two, which brings the coordinates near 1 and loses no digit.
  double largest = std::numeric_limits<double>::min();
  for (const auto& [x, y, z] : shape.vertices)
    largest = std::max({largest, std::abs(x), std::abs(y), std::abs(z)});
  const double unit = std::ldexp(1, -std::ilogb(largest));
  std::vector<Point> points =
      shape.is_cloud() ? draw_from_cloud(shape.vertices, unit) : draw_from_surface(shape, unit);

  const Index count = std::ssize(points);
  Point centre = {};
  for (const Point& point : points)
    centre = centre + (1.0 / static_cast<double>(count)) * (point - points[0]);
  centre = centre + points[0];
  double squares = 0;
  for (const Point& point : points) squares += dot(point - centre, point - centre);
  const double radius = std::sqrt(squares / static_cast<double>(count));
  if (!(radius > 1e-150)) throw input_error("the shape has no extent");
  for (Point& point : points) point = (1 / radius) * (point - centre);

  order_in_space(points);
  const PointTree tree(points);
  const Index kept = std::min(count, kept_points);
  PointSample sample = {{kept, 6}, std::min(count, key_points), (1 / unit) * centre, radius / unit};
  Random random(1);
  for (Index i = 0, key = 0, other = sample.keys; i < kept; ++i) {
    const Index first = i * count / kept;
    const Point& point = points[first + random.below((i + 1) * count / kept - first)];
    const Eigen::Vector3d normal = normal_at(point, points, tree);
    const bool is_key = key < sample.keys && i == (2 * key + 1) * kept / (2 * sample.keys);
    const auto row = sample.points.row(is_key ? key++ : other++);
    for (int axis = 0; axis < 3; ++axis) {
      row[axis] = static_cast<float>(point[axis]);
      row[3 + axis] = static_cast<float>(normal[axis]);
    }
  }
  return sample;
}

}  // namespace taskdict
