#include "datasets/figures.hpp"

#include "support/meshes.hpp"
#include "support/support.hpp"

namespace taskdict {
namespace {

TEST(Figures, AreCleanAndHaveNoHandles) {
  for (Index i = 0; i < 30; ++i) {
    const TriangleMesh figure = make_figure(i % 2, i / 3, i % 3);
    EXPECT_THAT(inspect_mesh(figure).repairs, testing::IsEmpty());
    EXPECT_EQ(figure.triangles.size(), 2400);
    EXPECT_EQ(figure.vertices.size(), 1202);  // V − E + F = 2
  }
}

TEST(Figures, FollowFromSeedIdentityAndPose) {
  const TriangleMesh figure = make_figure(1, 2, 3);
  EXPECT_TRUE(figure.vertices == make_figure(1, 2, 3).vertices);
  EXPECT_FALSE(figure.vertices == make_figure(2, 2, 3).vertices);
  EXPECT_FALSE(figure.vertices == make_figure(1, 3, 3).vertices);
  EXPECT_FALSE(figure.triangles == make_figure(1, 2, 4).triangles);
}

TEST(Figures, PosesChangeTheSpectrumLessThanIdentitiesDo) {
  const auto spectrum = [](Index identity, Index pose) {
    DescribeOptions options;
    options.spectrum.eigenpairs = 20;
    return Matrix<double>(20, 1, describe(make_figure(1, identity, pose), options).eigenvalues);
  };
  double within = 0;
  double between = 0;
  for (Index identity = 0; identity < 8; ++identity) {
    const Matrix<double> first = spectrum(identity, 0);
    within += relative_error(spectrum(identity, 1), first);
    between += relative_error(spectrum(identity + 1, 1), first);
  }
  EXPECT_LT(within, 0.8 * between);
}

}  // namespace
}  // namespace taskdict
