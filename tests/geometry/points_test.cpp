#include "geometry/points/points.hpp"
#include <numeric>
#include "geometry/mesh/vector3.hpp"
#include "support/meshes.hpp"
#include "support/support.hpp"

namespace taskdict {

TEST(Points, OfASphereLieOnItAndFaceOutOrIn) {
  TriangleMesh sphere;
  add_part(sphere, icosphere(3), 7, {5e6, -3e6, 40});
  TriangleMesh cloud = {sphere.vertices, {}};
  for (const TriangleMesh& shape : {sphere, cloud}) {
    const PointSample sample = sample_points(shape);
    EXPECT_EQ(sample.keys, 512);
    EXPECT_NEAR(sample.radius, 7, 0.03);
    EXPECT_NEAR(length(sample.centre - Point{5e6, -3e6, 40}), 0, 0.02);
    for (Index i = 0; i < sample.points.rows(); ++i) {
      const float* p = &sample.points(i, 0);
      ASSERT_GT(std::abs(p[0] * p[3] + p[1] * p[4] + p[2] * p[5]), 0.98);
    }
    // On the unit sphere, the distance d has the density d / 2.
    const std::vector<float> shares = distance_histogram(sample);
    EXPECT_NEAR(std::accumulate(shares.begin(), shares.begin() + 16, 0.0), 0.25, 0.01);
  }
}

TEST(Points, AreDrawnByAreaAndCountATriangleOnce) {
  TriangleMesh mesh = box({1, 1, 1});
  for (int copy = 0; copy < 3; ++copy) add_part(mesh, box({1, 1, 1}), 2, {10, 0, 0});
  const PointSample sample = sample_points(mesh);
  for (const Index count : {sample.keys, sample.points.rows()}) {
    double small = 0;
    for (Index i = 0; i < count; ++i)
      small += sample.centre[0] + sample.radius * sample.points(i, 0) < 5 ? 1 : 0;
    EXPECT_NEAR(small / static_cast<double>(count), 0.2, 0.005);
  }
}

TEST(Points, OfACloudIgnoreItsOrderAndRepeats) {
  TriangleMesh cloud = {potato(5).vertices, {}};
  const Matrix<float> expected = sample_points(cloud).points;
  cloud.vertices.push_back(cloud.vertices[7]);
  Random(1).shuffle(cloud.vertices);
  EXPECT_EQ(sample_points(cloud).points, expected);
  cloud.vertices.assign(100, {1, 2, 3});
  EXPECT_THAT([&] { sample_points(cloud); }, IsRefusedWith("1 distinct points"));
}

TEST(Points, OfAnyTangleAreFinite) {
  for (int seed = 0; seed < 10; ++seed) {
    TriangleMesh mesh = tangle(Random(seed));
    add_part(mesh, sheet(1, 1), 1e-3, {});
    const PointSample sample = sample_points(mesh);
    EXPECT_TRUE(std::ranges::all_of(sample.points.values(), [](float x) {
      return std::isfinite(x);
    })) << seed;
  }
}

}  // namespace taskdict
