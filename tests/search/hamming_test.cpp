#include "search/nearest.hpp"

#include <hwy/targets.h>
#include <rapidcheck.h>

#include "core/bits.hpp"
#include "core/parallel.hpp"
#include "support/support.hpp"

namespace taskdict {
namespace {

using testing::ElementsAre;

Bits random_codes(Index rows, Index bits, double density, Random& random) {
  Bits codes(rows, bits);
  for (Index i = 0; i < rows; ++i) {
    for (Index k = 0; k < bits; ++k) codes.set(i, k, random.uniform() < density);
  }
  return codes;
}

bool agrees_with_brute_force(const Bits& queries, const Bits& codes, Index count) {
  const NearestCodes nearest = nearest_codes(queries.words().view(), codes.words().view(), count);
  Matrix<Index> rows(queries.rows(), std::min(count, codes.rows()));
  Matrix<int> distances(rows.rows(), rows.cols());
  for (Index q = 0; q < queries.rows(); ++q) {
    std::vector<std::pair<int, Index>> all(codes.rows());
    for (Index i = 0; i < codes.rows(); ++i) {
      all[i].second = i;
      for (Index w = 0; w < codes.words().cols(); ++w) {
        all[i].first += std::popcount(queries.words()(q, w) ^ codes.words()(i, w));
      }
    }
    std::ranges::sort(all);
    for (Index j = 0; j < rows.cols(); ++j) std::tie(distances(q, j), rows(q, j)) = all[j];
  }
  return nearest.rows == rows && nearest.distances == distances;
}

TEST(Hamming, PutsTheLowerOfEqualRowsFirst) {
  const Matrix<Word> codes(5, 1, {0b111, 0b010, 0b000, 0b100, 0b001});
  const NearestCodes nearest = nearest_codes(Matrix<Word>(1, 1).view(), codes.view(), 3);
  EXPECT_THAT(nearest.rows.values(), ElementsAre(2, 1, 3));
  EXPECT_THAT(nearest.distances.values(), ElementsAre(0, 1, 1));
}

TEST(Hamming, AgreesWithBruteForce) {
  EXPECT_TRUE(rc::check([](std::uint64_t seed) {
    Random random(seed);
    const Index bits = random.below(400);
    const double density = std::pow(random.uniform(), 2);  // Sparse codes tie often.
    const Bits queries = random_codes(random.below(40), bits, density, random);
    const Bits codes = random_codes(random.below(900), bits, density, random);
    RC_ASSERT(agrees_with_brute_force(queries, codes, random.below(random.below(1000) + 1)));
  }));
}

TEST(Hamming, CountsEveryBitOfOppositeCodesInEveryInstructionSet) {
  Random random(1);
  for (const Index bits : {256, 1554, 32'704, 32'768}) {
    const Bits zeros(40, bits);
    const Bits ones = random_codes(260, bits, 1, random);
    const Bits queries = random_codes(40, bits, 0.5, random);
    const Bits codes = random_codes(260, bits, 0.5, random);
    for (const auto target : hwy::SupportedAndGeneratedTargets()) {
      hwy::SetSupportedTargetsForTest(target);
      EXPECT_TRUE(agrees_with_brute_force(zeros, ones, 3)) << bits << hwy::TargetName(target);
      EXPECT_TRUE(agrees_with_brute_force(queries, codes, 9)) << bits << hwy::TargetName(target);
    }
    hwy::SetSupportedTargetsForTest(0);
  }
}

TEST(Hamming, MergesPartsOfTheCollectionAndGroupsOfQueries) {
  Random random(2);
  const Bits codes = random_codes(12'500, 20, 0.5, random);
  const int threads_before = thread_count();
  set_thread_count(3);
  EXPECT_TRUE(agrees_with_brute_force(random_codes(1, 20, 0.5, random), codes, 100));
  EXPECT_TRUE(agrees_with_brute_force(random_codes(2, 20, 0.5, random), codes, 20'000));
  EXPECT_TRUE(agrees_with_brute_force(random_codes(259, 20, 0.5, random), codes, 10));
  EXPECT_TRUE(agrees_with_brute_force(random_codes(3100, 20, 0.5, random),
                                      random_codes(300, 20, 0.5, random), 1));
  set_thread_count(threads_before);
}

TEST(Hamming, RefusesOtherWidthsAndNegativeCounts) {
  const Matrix<Word> codes(3, 2);
  EXPECT_THROW(nearest_codes(Matrix<Word>(1, 1).view(), codes.view(), 1), std::invalid_argument);
  EXPECT_THROW(nearest_codes(codes.view(), codes.view(), -1), std::invalid_argument);
}

}  // namespace
}  // namespace taskdict
