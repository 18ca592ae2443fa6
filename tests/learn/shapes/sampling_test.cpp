#include <numeric>

#include "learn/shapes/shape.hpp"
#include "support/support.hpp"
#include "support/synthetic.hpp"

namespace taskdict {

TEST(Sampling, DropsVerticesWithoutArea) {
  const DescriptorSet shape =
      make_shape(Matrix<float>(3, 1, {5, 6, 7}), std::vector<double>{1, 0, 3});
  EXPECT_EQ(shape.descriptors, Matrix<float>(2, 1, {5, 7}));
  EXPECT_THAT(shape.weights, testing::ElementsAre(0.25, 0.75));
}

TEST(Sampling, KeepsWeightedMeansOnAverage) {
  const DescriptorSet shape =
      make_shape(Matrix<float>(5, 1, {1, 2, 3, 4, 5}), std::vector<double>{1, 1, 6, 1, 11});
  Random random(1);
  double mean = 0;
  for (int draw = 0; draw < 4000; ++draw) {
    const DescriptorSet sample = sample_vertices(shape, 3, random);
    ASSERT_LE(sample.descriptors.rows(), 3);
    mean += std::inner_product(sample.weights.begin(), sample.weights.end(),
                               sample.descriptors.data(), 0.0);
  }
  EXPECT_NEAR(mean / 4000, (1 + 2 + 18 + 4 + 55) / 20.0, 0.02);
}

TEST(Sampling, TakesEquallyManyDescriptorsFromEachShape) {
  const std::vector<DescriptorSet> shapes = {
      make_shape(Matrix<float>(1, 1, {7}), std::vector<double>{100}),
      make_shape(Matrix<float>(2, 1, {8, 9}), std::vector<double>{1, 3})};
  Random random(1);
  EXPECT_EQ(sample_descriptors(pointers_to(shapes), 8, random),
            Matrix<float>(8, 1, {7, 7, 7, 7, 8, 9, 9, 9}));
}

TEST(Sampling, ASmallBatchAlwaysHoldsATriplet) {
  SyntheticShapes shapes(30, 1, 3, Random(1));
  shapes.set.labels[17] = 3;
  for (int seed = 0; seed < 20; ++seed) {
    const ShapeSample sample =
        draw_batch(shapes.set, {.shapes = 4, .adam = {}, .sgd = {}}, Random(seed));
    EXPECT_EQ(sample.set.shapes.size(), 4);
    EXPECT_NO_THROW(require_triplets(sample.set.labels));
  }
}

TEST(Sampling, RefusesASetWithoutTriplets) {
  EXPECT_THAT([] { require_triplets(std::vector{0, 0, 0}); },
              IsRefusedWith("3 shape(s) in 1 class"));
  EXPECT_THAT([] { require_triplets(std::vector{0, 1, 2}); },
              IsRefusedWith("two shapes of one class"));
}

}  // namespace taskdict
