#include "io/mesh/mesh_builder.hpp"

#include <numbers>
#include <numeric>

#include "fixture.hpp"

namespace taskdict {
namespace {

std::vector<Triangle> cut(const std::vector<Point>& outline) {
  std::vector<int> corners(outline.size());
  std::iota(corners.begin(), corners.end(), 0);
  std::vector<Triangle> triangles;
  triangulate(outline, corners, triangles);
  return triangles;
}

/// Of the polygon's shadow on the plane z = 0. Overlapping triangles would give more.
double covered_area(const std::vector<Point>& outline) {
  double area = 0;
  for (const auto& [i, j, k] : cut(outline)) {
    const Point &a = outline[i], &b = outline[j], &c = outline[k];
    area += std::abs((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2;
  }
  return area;
}

TEST(Polygon, CutsADartAtItsNotch) {
  EXPECT_EQ(cut({{0, 0, 0}, {2, 0, 1}, {4, 0, 0}, {2, 0, 4}}),
            (std::vector<Triangle>{{1, 2, 3}, {0, 1, 3}}));
}

TEST(Polygon, LeavesAHoleOpen) {
  const std::vector<Point> frame = {{0, 0, 0}, {3, 0, 0}, {3, 3, 0}, {0, 3, 0}, {0, 0, 0},
                                    {1, 1, 0}, {1, 2, 0}, {2, 2, 0}, {2, 1, 0}, {1, 1, 0}};
  EXPECT_EQ(covered_area(frame), 8);
}

TEST(Polygon, CutsOutlinesWithNoAreaToo) {
  EXPECT_EQ(cut({{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {3, 0, 0}, {4, 0, 0}}).size(), 3U);
}

RC_GTEST_PROP(Polygon, TilesATiltedStarOfEitherOrientation, (std::uint64_t seed)) {
  Random random(seed);
  const Index n = 4 + random.below(30);
  const double step = (random.below(2) == 0 ? 2 : -2) * std::numbers::pi / n;
  const double slope = 3 * random.normal();
  std::vector<double> radii(n);
  for (double& radius : radii) radius = random.uniform(0.1, 1);
  std::vector<Point> star;
  double area = 0;
  for (Index i = 0; i < n; ++i) {
    const double x = radii[i] * std::cos(i * step);
    star.push_back({x, radii[i] * std::sin(i * step), slope * x});
    area += radii[i] * radii[(i + 1) % n] * std::abs(std::sin(step)) / 2;
  }
  RC_ASSERT(std::ssize(cut(star)) == n - 2);
  RC_ASSERT(std::abs(covered_area(star) - area) < 1e-12);
}

}  // namespace
}  // namespace taskdict
