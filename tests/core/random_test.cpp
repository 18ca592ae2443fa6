#include "core/random.hpp"

#include "support/support.hpp"

namespace taskdict {

TEST(Random, IsSplitMix64) {
  EXPECT_EQ(Random(0).bits(), 0xE220A8397B1DCDAFU);
}

TEST(Random, ForksDifferByPurposeAndNumberAndRepeat) {
  const Random root(3);
  EXPECT_EQ(root.fork("a", 1).bits(), root.fork("a", 1).bits());
  EXPECT_NE(root.fork("a", 1).bits(), root.fork("a", 2).bits());
  EXPECT_NE(root.fork("a", 1).bits(), root.fork("b", 1).bits());
}

TEST(Random, DrawsHaveTheRightMoments) {
  Random random(1);
  constexpr int draws = 40'000;
  std::array<double, 4> shares{};
  double square = 0;
  for (int i = 0; i < draws; ++i) {
    shares.at(random.weighted(std::array{0.0, 1.0, 3.0, 0.0})) += 1.0 / draws;
    square += std::pow(random.normal(), 2) / draws;
  }
  EXPECT_EQ(shares[0] + shares[3], 0);
  EXPECT_NEAR(shares[2], 0.75, 0.01);
  EXPECT_NEAR(square, 1, 0.03);
}

}  // namespace taskdict
