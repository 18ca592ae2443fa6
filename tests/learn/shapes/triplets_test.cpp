#include "learn/shapes/triplets.hpp"

#include <rapidcheck.h>

#include "support/support.hpp"

namespace taskdict {

TEST(Triplets, MatchPencil) {
  // From bag 0, d₊ = 1 and d₋ = 3; from bag 1, d₊ = 1 and d₋ = 2.
  const Matrix<double> bags(3, 1, {0, 1, 3});
  const Violations found =
      find_violations(bags, std::vector{0, 0, 1}, {.alpha = 0.25, .margin = 1.5});
  ASSERT_EQ(found.triplets.size(), 1);
  EXPECT_THAT(found.triplets[0], testing::FieldsAre(1, 0, 2));
  EXPECT_EQ(found.share, 0.5);
  EXPECT_EQ(found.mean_loss, 0.25 + 0.75 * 0.5 / 2);
}

TEST(Triplets, SlopesMatchFiniteDifferences) {
  EXPECT_TRUE(rc::check([] {
    Random random(*rc::gen::arbitrary<std::uint64_t>());
    const Matrix<double> bags = random_matrix(5, 3, random).cast<double>();
    const std::vector<Triplet> triplets = {{0, 1, 2}, {1, 0, 3}, {2, 3, 0}, {0, 1, 4}, {4, 2, 1}};
    const LossOptions options{random.uniform(), random.uniform(),
                              *rc::gen::element(Metric::l1, Metric::l2, Metric::chi2)};
    const TripletLoss loss = triplet_loss(bags, triplets, options);
    for (Index i = 0; i < bags.size(); ++i) {
      Matrix<double> moved = bags;
      moved.data()[i] += 1e-8;
      const double slope = (triplet_loss(moved, triplets, options).value - loss.value) / 1e-8;
      RC_ASSERT(std::abs(slope - loss.bag_slopes.data()[i]) < 1e-5);
    }
  }));
}

}  // namespace taskdict
