#include "baselines/class_attributes.hpp"
#include "baselines/product_quantiser.hpp"
#include "baselines/samples.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {

TEST(ProductQuantiser, ItsTablesSumToTheDistanceFromTheNearestReconstruction) {
  Random random(1);
  const Matrix<float> samples = random_matrix(600, 7, random);
  const ProductQuantiser quantiser(samples, 20, random);
  const Bits codes = quantiser.encode(samples);
  ASSERT_EQ(codes.cols(), 24);
  const Matrix<float> rebuilt = quantiser.decode(codes);
  EXPECT_LT(relative_error(rebuilt, samples), 0.15);
  const Matrix<float> tables = quantiser.tables(samples.row(0));
  for (Index i = 0; i < 600; i += 7) {
    double sum = 0;
    for (Index j = 0; j < 3; ++j)
      sum += tables(j, static_cast<Index>(codes.words()(i, 0) >> 8 * j & 255));
    EXPECT_NEAR(sum, squared_distance(samples.row(0), rebuilt.row(i)), 1e-4);
    EXPECT_GE(sum + 1e-4, squared_distance(samples.row(0), rebuilt.row(0)));
  }
}

TEST(Dbc, GivesEachBitToTheHalfOfTheClassesThatHaveItMost) {
  const TargetSet targets = {
      TargetKind::classes, {"a", "b", "c", "d"}, {{0}, {0}, {1}, {1}, {2}, {2}, {3}, {3}}};
  const Matrix<float> outputs(8, 1, {1, 1, 9, -1, 2, -1, -1, -1});
  EXPECT_EQ(discriminative_attributes(outputs, targets), Matrix<float>(4, 1, {1, 1, -1, -1}));
}

}  // namespace taskdict
