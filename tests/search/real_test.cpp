#include "search/nearest.hpp"

#include <hwy/targets.h>
#include <rapidcheck.h>

#include "linalg/algebra.hpp"
#include "search/retrieval.hpp"
#include "support/support.hpp"

namespace taskdict {
namespace {

constexpr std::array real_metrics = {Metric::l1, Metric::l2, Metric::chi2};

// With `rank_gallery`, which sorts all the distances.
bool is_ranked_fully(const Neighbours<double>& nearest, const Matrix<float>& queries,
                     const Matrix<float>& vectors, std::span<const Index> gallery, Metric metric,
                     Index count) {
  const Matrix<double> all = stacked(vectors, queries).cast<double>();
  Matrix<Index> rows(queries.rows(), std::min(count, std::ssize(gallery)));
  Matrix<double> distances(rows.rows(), rows.cols());
  for (Index q = 0; q < queries.rows(); ++q) {
    const std::vector<Match> ranking = rank_gallery(all, vectors.rows() + q, gallery, metric);
    for (Index j = 0; j < rows.cols(); ++j) {
      rows(q, j) = ranking[j].sample;
      distances(q, j) = ranking[j].distance;
    }
  }
  return nearest.rows == rows && nearest.distances == distances;
}

bool is_searched_exactly(const Matrix<float>& queries, const Matrix<float>& vectors, Metric metric,
                         Index count) {
  return is_ranked_fully(nearest_vectors(queries.view(), vectors.view(), metric, count), queries,
                         vectors, numbers_between(0, vectors.rows()), metric, count);
}

// Whole numbers tie often.
Matrix<float> coarse_matrix(Index rows, Index cols, Random& random) {
  Matrix<float> matrix = random_matrix(rows, cols, random);
  for (float& entry : matrix.values()) entry = std::round(entry);
  return matrix;
}

TEST(RealSearch, AgreesWithBruteForce) {
  EXPECT_TRUE(rc::check([](std::uint64_t seed, bool ties) {
    Random random(seed);
    const auto draw = ties ? coarse_matrix : random_matrix;
    const Index cols = 1 + random.below(70);
    const Matrix<float> queries = draw(random.below(5), cols, random);
    const Matrix<float> vectors = draw(random.below(500), cols, random);
    RC_ASSERT(is_searched_exactly(queries, vectors, real_metrics[random.below(3)],
                                  random.below(random.below(600) + 1)));
  }));
}

TEST(RealSearch, PartsDistancesThatFloat32CannotAtAnyScaleInEveryInstructionSet) {
  Random random(1);
  const Matrix<float> centre = random_matrix(1, 37, random);
  for (const float scale : {1.0F, 1e-22F, 1e25F}) {
    Matrix<float> vectors(400, 37);
    for (Index i = 0; i < vectors.size(); ++i) {
      vectors.data()[i] = scale * static_cast<float>(centre(0, i % 37) + 1e-7 * random.normal());
    }
    for (const auto target : hwy::SupportedAndGeneratedTargets()) {
      hwy::SetSupportedTargetsForTest(target);
      for (const Metric metric : real_metrics) {
        EXPECT_TRUE(is_searched_exactly({1, 37}, vectors, metric, 5))
            << scale << hwy::TargetName(target);
      }
    }
    hwy::SetSupportedTargetsForTest(0);
  }
}

TEST(RealSearch, KeepsTiesInOrderAcrossThreads) {
  Random random(2);
  const int threads_before = thread_count();
  set_thread_count(3);
  EXPECT_TRUE(is_searched_exactly(coarse_matrix(2, 3, random), coarse_matrix(12'500, 3, random),
                                  Metric::l1, 700));
  set_thread_count(threads_before);
}

TEST(RealSearch, ReranksOnlyTheCandidatesWhateverTheirOrder) {
  EXPECT_TRUE(rc::check([](std::uint64_t seed) {
    Random random(seed);
    const Matrix<float> query = coarse_matrix(1, 3, random);
    const Matrix<float> vectors = coarse_matrix(50, 3, random);
    std::vector<Index> some = numbers_between(0, 50);
    random.shuffle(some);
    some.resize(random.below(50));
    const Index count = random.below(60);
    const Neighbours<double> nearest =
        rerank(query.view(), vectors.view(), {some.data(), 1, std::ssize(some)}, Metric::l1, count);
    RC_ASSERT(is_ranked_fully(nearest, query, vectors, some, Metric::l1, count));
  }));
}

}  // namespace
}  // namespace taskdict
