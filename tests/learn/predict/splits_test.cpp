#include "learn/predict/splits.hpp"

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

TEST(Splits, ValidateOnWhatTrainingAndTestingCanSpare) {
  const std::vector<int> labels = {0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2};
  const Split split = split_within_classes(labels, 2, Random(1), 3);
  EXPECT_EQ(split.train, split_within_classes(labels, 2, Random(1)).train);
  EXPECT_THAT(select_items(labels, split.validation), testing::ElementsAre(0, 0, 0, 1, 1));
  EXPECT_THAT(select_items(labels, split.test), testing::ElementsAre(0, 0, 0, 1, 1, 2, 2, 2));
}

TEST(Splits, DealWholeClassesAndTestOnLoneSamples) {
  const std::vector<int> labels = {0, 0, 1, 1, 2, 2, 3, 3, 4};
  for (int seed = 0; seed < 10; ++seed) {
    const Split split = split_between_classes(labels, 1, Random(seed), 1);
    for (const std::vector<Index>& part : {split.train, split.validation}) {
      ASSERT_EQ(part.size(), 2);
      EXPECT_EQ(labels[part[0]], labels[part[1]]);
    }
    EXPECT_THAT(split.test, testing::AllOf(testing::SizeIs(5), testing::Contains(8)));
  }
  EXPECT_THAT([&] { split_between_classes(labels, 3, Random(0)); }, IsRefusedWith("4 classes"));
}

}  // namespace taskdict
