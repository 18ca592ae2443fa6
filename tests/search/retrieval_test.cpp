#include "search/retrieval.hpp"

#include <rapidcheck.h>

#include <numeric>

#include "core/classes.hpp"
#include "io/array/matrix_file.hpp"
#include "io/dataset/labels.hpp"
#include "support/support.hpp"

namespace taskdict {
namespace {

// The measures of one ranking, straight from their definitions.
RankingScores score_by_definition(const std::vector<int>& hits) {
  const auto within = [&](Index depth) {
    return std::accumulate(hits.begin(), hits.begin() + std::min(depth, std::ssize(hits)), 0.0);
  };
  const Index relevant = std::ranges::count(hits, 1);
  const double precision = within(32) / std::min<Index>(32, std::ssize(hits));
  const double recall = within(32) / relevant;
  RankingScores scores{within(1), within(relevant) / relevant, within(2 * relevant) / relevant,
                       2 / (1 / precision + 1 / recall)};
  double best = 0;
  for (Index rank = 1; rank <= std::ssize(hits); ++rank) {
    const double weight = rank == 1 ? 1 : 1 / std::log2(rank);
    scores.dcg += hits[rank - 1] * weight;
    best += rank <= relevant ? weight : 0;
    scores.map += hits[rank - 1] * within(rank) / rank / relevant;
  }
  scores.dcg /= best;
  return scores;
}

// The mean over every order of the samples, where a sample's place in that order breaks ties.
RankingScores score_over_all_orders(const Matrix<double>& points, const std::vector<int>& labels) {
  std::vector<int> order(labels.size());
  std::iota(order.begin(), order.end(), 0);
  RankingScores total;
  double count = 0;
  do {
    for (const int query : order) {
      std::vector<int> ranking = order;
      std::erase(ranking, query);
      std::ranges::stable_sort(ranking, {},
                               [&](int i) { return std::abs(points(i, 0) - points(query, 0)); });
      for (int& entry : ranking) entry = labels[entry] == labels[query] ? 1 : 0;
      if (std::ranges::count(ranking, 1) == 0) continue;
      const RankingScores scores = score_by_definition(ranking);
      for (const auto& [name, measure] : retrieval_measures) total.*measure += scores.*measure;
      ++count;
    }
  } while (std::ranges::next_permutation(order).found);
  for (const auto& [name, measure] : retrieval_measures) total.*measure /= count;
  return total;
}

// The sums over one ranking's 20 levels of recall, and then over its depths.
void add_curves_by_definition(const std::vector<int>& hits, std::vector<double>& sums) {
  const Index relevant = std::ranges::count(hits, 1);
  Index level = 1;
  Index found = 0;
  for (Index rank = 1; rank <= std::ssize(hits); ++rank) {
    found += hits[rank - 1];
    const double precision = static_cast<double>(found) / rank;
    for (; level <= 20 && 20 * found >= level * relevant; ++level) sums[level - 1] += precision;
    sums[19 + rank] += precision;
  }
}

}  // namespace

TEST(Retrieval, MatchesThePublishedFiguresOfShrec14) {
  REQUIRE_SHARED_DATA();
  const std::string file = shared_path("data/shrec14-pooled/desc_shrec14_real.mat");
  const std::vector<int> labels = number_classes(read_labels(file + ":C"));
  Matrix<double> vectors = read_matrix<double>(file + ":SihksPooledMat");
  if (vectors.rows() != std::ssize(labels)) vectors = vectors.transposed();
  const RankingScores scores = leave_one_out(vectors, labels, Metric::l1).scores;
  EXPECT_NEAR(scores.nn, 0.7500, 5e-5);
  EXPECT_NEAR(scores.first_tier, 0.5464, 5e-5);
  EXPECT_NEAR(scores.second_tier, 0.7381, 5e-5);
  EXPECT_NEAR(scores.e_measure, 0.3829, 5e-5);
  EXPECT_NEAR(scores.dcg, 0.7963, 5e-5);
  EXPECT_NEAR(scores.map, 0.6091, 5e-5);
}

TEST(Retrieval, ScoresTiesByTheirMeanOverAllOrders) {
  EXPECT_TRUE(rc::check([] {
    Random random(*rc::gen::arbitrary<std::uint64_t>());
    Matrix<double> points(6, 1);
    std::vector<int> labels(6);
    for (double& point : points.values()) point = static_cast<double>(random.below(3));
    for (int& label : labels) label = random.below(3);
    const RankingScores expected = score_over_all_orders(points, labels);
    const RankingScores actual = leave_one_out(points, labels, Metric::l1).scores;
    for (const auto& [name, measure] : retrieval_measures) {
      RC_ASSERT(std::abs(actual.*measure - expected.*measure) < 1e-10);
    }
  }));
}

TEST(Retrieval, AGalleryWithExclusionsMatchesTheMeanOverAllOrders) {
  EXPECT_TRUE(rc::check([] {
    Random random(*rc::gen::arbitrary<std::uint64_t>());
    Matrix<double> points(8, 1);
    Matrix<Relevance> judged(8, 8);
    for (double& point : points.values()) point = static_cast<double>(random.below(3));
    for (Relevance& pair : judged.values()) pair = static_cast<Relevance>(random.below(5) % 3);
    const std::vector<Index> queries = {7, 0, 3};
    std::vector<Index> gallery = {1, 2, 3, 4, 5, 6};
    const Retrieval actual = gallery_retrieval(points, queries, gallery, Metric::l1,
                                               [&](Index q, Index i) { return judged(q, i); });
    RankingScores total;
    std::vector<double> curves(26);
    Index count = 0;
    Index shortest = 6;
    do {
      for (const Index query : queries) {
        std::vector<int> ranking(gallery.begin(), gallery.end());
        std::erase_if(ranking, [&](int i) { return judged(query, i) == Relevance::excluded; });
        std::ranges::stable_sort(ranking, {},
                                 [&](int i) { return std::abs(points(i, 0) - points(query, 0)); });
        for (int& entry : ranking) entry = judged(query, entry) == Relevance::relevant ? 1 : 0;
        if (std::ranges::count(ranking, 1) == 0) continue;
        const RankingScores scores = score_by_definition(ranking);
        for (const auto& [name, measure] : retrieval_measures) total.*measure += scores.*measure;
        add_curves_by_definition(ranking, curves);
        shortest = std::min(shortest, std::ssize(ranking));
        ++count;
      }
    } while (std::ranges::next_permutation(gallery).found);

    RC_ASSERT(actual.queries * 720 == count);
    RC_PRE(count > 0);
    for (const auto& [name, measure] : retrieval_measures) {
      RC_ASSERT(std::abs(actual.scores.*measure - total.*measure / count) < 1e-10);
    }
    for (Index i = 0; i < 20; ++i) {
      RC_ASSERT(actual.by_recall.at.at(i) == (i + 1) / 20.0);
      RC_ASSERT(std::abs(actual.by_recall.precision.at(i) - curves[i] / count) < 1e-10);
    }
    RC_ASSERT(std::ssize(actual.by_depth.precision) == shortest);
    for (Index i = 0; i < shortest; ++i) {
      RC_ASSERT(actual.by_depth.at.at(i) == i + 1.0);
      RC_ASSERT(std::abs(actual.by_depth.precision[i] - curves[20 + i] / count) < 1e-10);
    }
  }));
}

// With 20 relevant samples, the levels of recall are the very ranks that average precision takes.
TEST(Retrieval, TheCurvesOfOneLargeTieAreThoseOfChance) {
  const Retrieval result = gallery_retrieval(
      Matrix<double>(5000, 1), std::vector<Index>{0}, numbers_between(0, 5000), Metric::l2,
      [](Index, Index i) { return i < 20 ? Relevance::relevant : Relevance::irrelevant; });
  const std::vector<double>& precisions = result.by_recall.precision;
  EXPECT_NEAR(std::reduce(precisions.begin(), precisions.end()) / 20, result.scores.map, 1e-12);
  EXPECT_EQ(result.by_depth.at.back(), 1000);
  EXPECT_THAT(result.by_depth.precision, testing::Each(testing::DoubleNear(0.004, 1e-15)));
}

TEST(Retrieval, RanksByEachMetric) {
  const Matrix<double> vectors(4, 2, {0, 0, 2, 2, 0, 3, 9, 0});
  const auto distances = [&](Metric metric) {
    std::vector<std::pair<Index, double>> found;
    for (const Match match : rank_others(vectors, 0, metric))
      found.emplace_back(match.sample, match.distance);
    return found;
  };
  using testing::ElementsAre;
  using testing::Pair;
  EXPECT_THAT(distances(Metric::l1), ElementsAre(Pair(2, 3), Pair(1, 4), Pair(3, 9)));
  EXPECT_THAT(distances(Metric::l2), ElementsAre(Pair(1, std::sqrt(8)), Pair(2, 3), Pair(3, 9)));
  EXPECT_DOUBLE_EQ(distance(std::vector{1.0, 0.0, -1.0}, std::vector{3.0, 0.0, 2.0}, Metric::chi2),
                   std::sqrt(4 / 4.0 + 9 / 3.0));
  EXPECT_THAT(distances(Metric::hamming), ElementsAre(Pair(2, 1), Pair(3, 1), Pair(1, 2)));
}

TEST(Retrieval, ALoneSampleIsADistractorAndNoQuery) {
  const Retrieval result =
      leave_one_out(Matrix<double>{3, 1, {0, 1, 2}}, std::vector{0, 1, 0}, Metric::l1);
  EXPECT_EQ(result.queries, 2);
  EXPECT_EQ(result.scores.map, 0.5);
}

}  // namespace taskdict
