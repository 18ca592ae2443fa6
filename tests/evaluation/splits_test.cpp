#include "evaluation/splits.hpp"

#include "support/support.hpp"

namespace taskdict {

TEST(Splits, PartitionEachClassAndKeepTwoForTesting) {
  const std::vector<int> labels = {0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 2, 2, 3};
  const Split split = split_within_classes(labels, 4, Random(1));
  EXPECT_THAT(select_items(labels, split.train), testing::ElementsAre(0, 0, 0, 0, 1));
  EXPECT_THAT(select_items(labels, split.test), testing::ElementsAre(0, 0, 0, 0, 1, 1, 2, 2, 3));
  EXPECT_THAT(split.test, testing::Each(testing::Not(testing::AnyOfArray(split.train))));
  EXPECT_NE(split.train, split_within_classes(labels, 4, Random(2)).train);
}

}  // namespace taskdict
