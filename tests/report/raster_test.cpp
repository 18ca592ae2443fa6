#include "report/render.hpp"

#include <rapidcheck/gtest.h>

#include "geometry/mesh/vector3.hpp"
#include "support/meshes.hpp"
#include "support/support.hpp"

namespace taskdict::report {
namespace {

constexpr Colour paper_white = {255, 255, 255};

Image drawn(const TriangleMesh& mesh, std::span<const float> values = {}) {
  return render(viewed(mesh, Upright::unknown), mesh.triangles, values, 64);
}

int largest_difference(const Image& a, const Image& b) {
  int largest = 0;
  for (Index i = 0; i < a.size(); ++i) {
    largest = std::max(largest, std::abs(a.data()[i][0] - b.data()[i][0]));
  }
  return largest;
}

TriangleMesh moved(TriangleMesh mesh, const std::function<Point(const Point&)>& move) {
  std::ranges::transform(mesh.vertices, mesh.vertices.begin(), move);
  return mesh;
}

TEST(Raster, ASphereIsASmoothDiscLitFromTheUpperLeft) {
  const TriangleMesh sphere = icosphere(3);
  const Image image = render(sphere.vertices, sphere.triangles, {}, 64);
  Index soft = 0;
  for (Index i = 0; i < 64; ++i) {
    for (Index j = 0; j < 64; ++j) {
      const double radius = std::hypot(i - 31.5, j - 31.5);
      if (std::abs(radius - 30) > 1.5) {
        ASSERT_EQ(image(i, j) == paper_white, radius > 30);
      }
      if (radius < 22) {
        ASSERT_NEAR(image(i, j)[0], image(i, j + 1)[0], 8);
      }
      soft += i > 40 && j > 40 && image(i, j)[0] > 190 && image(i, j) != paper_white ? 1 : 0;
    }
  }
  EXPECT_GT(soft, 0) << "the dark side's outline is not antialiased";
  EXPECT_GT(image(20, 20)[0], image(44, 44)[0] + 40);
}

TEST(Raster, TheNearerTriangleHidesTheOtherInEitherOrder) {
  const std::vector<Point> vertices = {{-1, -1, 1}, {1, -1, 1}, {0, 1, 1},
                                       {-1, -1, 0}, {1, -1, 0}, {0, 1, 0}};
  const std::vector<float> values = {1, 1, 1, 0, 0, 0};
  const Triangle near = {0, 1, 2};
  const Triangle far = {3, 4, 5};
  const Image alone = render(vertices, {&near, 1}, values, 16);
  EXPECT_NE(render(vertices, {&far, 1}, values, 16), alone);
  EXPECT_EQ(render(vertices, std::array{near, far}, values, 16), alone);
  EXPECT_EQ(render(vertices, std::array{far, near}, values, 16), alone);
}

TEST(Raster, ThePictureIgnoresPlaceSizeWindingAndUnusedVertices) {
  const TriangleMesh mesh = potato(3);
  for (const double size : {1e-200, 1e200}) {
    TriangleMesh other = moved(mesh, [&](const Point& point) {
      return size * (rotated(point, {0.6, 0, 0.8}, 2.0) + Point{5, 6, 7});
    });
    for (std::size_t t = 0; t < other.triangles.size(); t += 3) {
      std::swap(other.triangles[t][0], other.triangles[t][1]);
    }
    other.vertices.push_back({1e300, 0, 0});
    EXPECT_LE(largest_difference(drawn(other), drawn(mesh)), 2);
  }
}

RC_GTEST_PROP(Raster, AnyTangleStaysInsideThePicture, (std::uint64_t seed)) {
  const Image image = drawn(tangle(Random(seed)));
  for (Index i = 0; i < 64; ++i) {
    for (const Colour& colour : {image(0, i), image(63, i), image(i, 0), image(i, 63)}) {
      RC_ASSERT(colour == paper_white);
    }
  }
}

TEST(View, ACollectionShowsWhichWayIsUp) {
  const auto upright = [](const Point& radii, const Point& centre) {
    const TriangleMesh mesh = moved(icosphere(1), [&](const Point& p) {
      return Point{p[0] * radii[0], p[1] * radii[1], p[2] * radii[2]} + centre;
    });
    return find_upright(std::array{&mesh});
  };
  EXPECT_EQ(upright({1, 4, 2}, {0, 0, 2}), Upright::z);  // A long animal on the floor.
  EXPECT_EQ(upright({2, 4, 1}, {2, 4, 1}), Upright::y);  // A person in a corner,
  EXPECT_EQ(upright({2, 1, 4}, {0, 0, 0}), Upright::z);  // and one about the origin.
  EXPECT_EQ(upright({4, 2, 1}, {0, 0, 0}), Upright::unknown);

  const TriangleMesh arrow = {{{-1, 0, 0}, {1, 0, 0}, {0, 0, 9}}, {{0, 1, 2}}};
  const std::vector<Point> seen = viewed(arrow, Upright::z);
  EXPECT_NEAR(seen[2][1], 1, 1e-12);
  EXPECT_LT(seen[0][0], seen[1][0]);
}

TEST(ColourMap, DarkensAllTheWay) {
  double previous = 256;
  for (int i = 0; i <= 32; ++i) {
    const auto [red, green, blue] = mapped_colour(i / 32.0F);
    const double luma = 0.2126 * red + 0.7152 * green + 0.0722 * blue;
    EXPECT_LT(luma, previous - 1) << i;
    previous = luma;
  }
  EXPECT_EQ(mapped_colour(-3), mapped_colour(0));
  EXPECT_EQ(mapped_colour(HUGE_VALF), mapped_colour(1));
}

}  // namespace
}  // namespace taskdict::report
