#include "learn/predict/agreement.hpp"

#include <rapidcheck.h>

#include <numeric>

#include "learn/predict/samples.hpp"
#include "support/support.hpp"

namespace taskdict {

TEST(Agreement, AccuracyComparesNamesAndNotNumbers) {
  const TargetSet predicted{TargetKind::classes, {"cat", "dog", "elk"}, {{0}, {1}, {2}, {1}}, {}};
  const TargetSet truth{TargetKind::classes, {"dog", "cat"}, {{1}, {0}, {0}, {0}}, {}};
  EXPECT_EQ(accuracy(predicted, truth), 0.75);
}

TEST(Agreement, F1PoolsTheLabelsOfAllSamples) {
  const TargetSet predicted{TargetKind::label_sets, {"sea", "sky"}, {{0, 1}, {1}, {0}}, {}};
  const TargetSet truth{TargetKind::label_sets, {"car", "sky", "sea"}, {{0, 1, 2}, {1, 2}, {}}, {}};
  EXPECT_DOUBLE_EQ(label_f1(predicted, truth), 2.0 * 3 / (4 + 5));
}

TEST(Agreement, MatchedAccuracyIsTheBestOfAllMatchings) {
  EXPECT_TRUE(rc::check([] {
    Random random(*rc::gen::arbitrary<std::uint64_t>());
    const Index cluster_count = 1 + random.below(6);
    const Index class_count = 1 + random.below(6);
    std::vector<int> clusters(50);
    std::vector<int> classes(50);
    for (int& cluster : clusters) cluster = random.below(cluster_count);
    for (int& label : classes) label = random.below(class_count);

    std::vector<int> matching(std::max(cluster_count, class_count));
    std::iota(matching.begin(), matching.end(), 0);
    int best = 0;
    do {
      int right = 0;
      for (int i = 0; i < 50; ++i) right += matching[clusters[i]] == classes[i] ? 1 : 0;
      best = std::max(best, right);
    } while (std::ranges::next_permutation(matching).found);
    RC_ASSERT(matched_accuracy(class_targets(clusters, cluster_count),
                               class_targets(classes, class_count)) == best / 50.0);
  }));
}

TEST(Agreement, RootMeanSquareError) {
  EXPECT_EQ(root_mean_square_error(std::vector<float>{1, 9}, std::vector<float>{2, 2}), 5);
}

TEST(Agreement, RankCorrelationGivesTiesTheirMeanRank) {
  using Scores = std::vector<float>;
  EXPECT_DOUBLE_EQ(rank_correlation(Scores{1, 5, 900}, Scores{-3, 0, 1}), 1);
  EXPECT_DOUBLE_EQ(rank_correlation(Scores{1, 5, 900}, Scores{3, 2, 1}), -1);
  // The ranks are 2.5, 1, 4, 2.5 and 1, 2, 4, 3.
  EXPECT_DOUBLE_EQ(rank_correlation(Scores{7, 0, 8, 7}, Scores{1, 2, 4, 3}),
                   3 / std::sqrt(4.5 * 5));
  EXPECT_EQ(rank_correlation(Scores{4, 4, 4}, Scores{1, 2, 3}), 0);
}

TEST(Agreement, IsZeroWithoutSamples) {
  EXPECT_EQ(accuracy({}, {}), 0);
  EXPECT_EQ(matched_accuracy({}, {}), 0);
  EXPECT_EQ(label_f1({}, {}), 0);
  EXPECT_EQ(root_mean_square_error({}, {}), 0);
  EXPECT_EQ(rank_correlation({}, {}), 0);
}

}  // namespace taskdict
