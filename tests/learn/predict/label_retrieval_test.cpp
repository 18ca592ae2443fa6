#include <rapidcheck.h>

#include <numeric>

#include "learn/predict/samples.hpp"
#include "search/retrieval.hpp"
#include "support/support.hpp"

namespace taskdict {
namespace {

Index labels_in_common(const std::vector<int>& a, const std::vector<int>& b) {
  return std::ranges::count_if(a, [&](int label) { return std::ranges::count(b, label) > 0; });
}

// Over every order of the database, where a sample's place in that order breaks ties.
double average_precision_over_orders(const std::vector<double>& distances,
                                     const std::vector<bool>& relevant) {
  std::vector<int> order(distances.size());
  std::iota(order.begin(), order.end(), 0);
  double total = 0;
  double count = 0;
  do {
    std::vector<int> ranking = order;
    std::ranges::stable_sort(ranking, {}, [&](int i) { return distances[i]; });
    double found = 0;
    for (Index place = 0; place < std::ssize(ranking); ++place) {
      if (relevant[ranking[place]]) total += ++found / (place + 1);
    }
    count += found;
  } while (std::ranges::next_permutation(order).found);
  return total / count;
}

}  // namespace

TEST(HammingRetrieval, MatchesTheMeanOverAllOrders) {
  EXPECT_TRUE(rc::check([] {
    Random random(*rc::gen::arbitrary<std::uint64_t>());
    const Index bits = *rc::gen::element(1, 3, 64, 70, 130);
    const Index shared = 1 + random.below(2);
    const Bits queries = coin_flips(4, bits, random);
    const Bits database = coin_flips(5, bits, random);
    const TargetSet asked = random_label_sets(4, 3, random);
    const TargetSet stored = random_label_sets(5, 3, random);

    double total = 0;
    Index counted = 0;
    for (Index q = 0; q < 4; ++q) {
      std::vector<double> distances(5);
      std::vector<bool> relevant(5);
      for (Index i = 0; i < 5; ++i) {
        for (Index k = 0; k < bits; ++k) distances[i] += queries(q, k) != database(i, k) ? 1 : 0;
        relevant[i] = labels_in_common(asked.labels[q], stored.labels[i]) >= shared;
      }
      if (std::ranges::count(relevant, true) == 0) continue;
      total += average_precision_over_orders(distances, relevant);
      ++counted;
    }
    const Retrieval result = hamming_retrieval(queries, asked, database, stored, shared);
    RC_ASSERT(result.queries == counted);
    RC_ASSERT(std::abs(result.scores.map * counted - total) < 1e-10);
  }));
}

TEST(HammingRetrieval, AgreesWithLeaveOneOutOnAllSixScores) {
  Random random(1);
  const Bits codes = coin_flips(90, 9, random);
  const TargetSet targets = random_label_sets(90, 4, random);
  RankingScores totals;
  Index counted = 0;
  for (Index query = 0; query < 90; ++query) {
    std::vector<Index> others(90);
    std::iota(others.begin(), others.end(), 0);
    std::erase(others, query);
    const Retrieval one =
        hamming_retrieval(codes.select_rows({&query, 1}), targets.select({&query, 1}),
                          codes.select_rows(others), targets.select(others), 2);
    for (const auto& [name, measure] : retrieval_measures) totals.*measure += one.scores.*measure;
    counted += one.queries;
  }
  const Retrieval all = leave_one_out(codes.unpacked().cast<double>(), targets, Metric::hamming, 2);
  EXPECT_EQ(all.queries, counted);
  EXPECT_LT(counted, 90);
  for (const auto& [name, measure] : retrieval_measures) {
    EXPECT_NEAR(all.scores.*measure, totals.*measure / counted, 1e-12) << name;
  }
}

TEST(HammingRetrieval, EqualCodesScoreChance) {
  const Retrieval result = hamming_retrieval({1, 8}, class_targets(std::vector{0}, 4), {60000, 8},
                                             class_targets(classes_in_turn(60000, 4), 4), 1);
  EXPECT_DOUBLE_EQ(result.scores.nn, 0.25);
  EXPECT_DOUBLE_EQ(result.scores.second_tier, 0.5);
  EXPECT_NEAR(result.scores.map, 0.25, 2e-4);
}

}  // namespace taskdict
