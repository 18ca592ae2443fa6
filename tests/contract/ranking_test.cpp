#include "contract/fixture.hpp"
#include "contract/ranking_problem.hpp"

namespace taskdict {

using RankingCodes = BackendTest;

TEST_F(RankingCodes, PutsTheLowerOfEqualRowsFirst) {
  using testing::ElementsAre;
  const Matrix<std::uint8_t> codes(5, 1, {0b111, 0b010, 0b000, 0b100, 0b001});
  const Neighbours<float> by_bits = nearest_codes(*backend, Matrix<std::uint8_t>(1, 1), codes, 3);
  EXPECT_THAT(by_bits.rows.values(), ElementsAre(2, 1, 3));
  EXPECT_THAT(by_bits.distances.values(), ElementsAre(0, 1, 1));

  const Matrix<int> weights(1, 9, {-3, 5, -7, 9, 9, 9, 9, 9, 1});
  const std::vector<float> scales = {1, 1, 1, 0.5F, 2};
  const Neighbours<float> weighed = nearest_codes(*backend, {weights, scales.data()}, codes, 4);
  EXPECT_THAT(weighed.rows.values(), ElementsAre(0, 4, 3, 2));
  EXPECT_THAT(weighed.distances.values(), ElementsAre(-4, -4, -3, 1));
}

TEST_F(RankingCodes, AgreesWithBruteForceAtAwkwardSizes) {
  for (const auto [queries, rows, bytes, count] :
       std::vector<std::array<Index, 4>>{{0, 9, 4, 2},
                                         {2, 0, 4, 2},
                                         {2, 9, 4, 0},
                                         {1, 1, 1, 1},
                                         {5, 33, 3, 40},
                                         {2, 150, 4, 70},
                                         {3, 701, 11, 3},
                                         {1, 1301, 32, 33}}) {
    EXPECT_TRUE(
        RankingProblem(queries, rows, bytes, 0.5, 1 << 20, random).is_solved_by(*backend, count))
        << rows;
    EXPECT_TRUE(RankingProblem(queries, rows, bytes, 0.05, 1, random).is_solved_by(*backend, count))
        << rows;
  }
}

TEST_F(RankingCodes, MergesBlocksOfTheCollection) {
  const RankingProblem problem(2, 100, 4, 0.1, 2, random);
  for (const Index count : {7, 45})
    EXPECT_TRUE(problem.is_solved_by(*backend, count, 120)) << count;
}

TEST_F(RankingCodes, RefusesOtherWidthsAndNegativeCounts) {
  const RankingProblem problem(1, 3, 2, 0.5, 1, random);
  EXPECT_THROW(nearest_codes(*backend, Matrix<std::uint8_t>(1, 1), problem.codes, 1),
               std::invalid_argument);
  EXPECT_THROW(
      nearest_codes(*backend, {Matrix<int>(1, 16), problem.scales.data()}, problem.codes, 1),
      std::invalid_argument);
  EXPECT_THROW(nearest_codes(*backend, problem.queries, problem.codes, -1), std::invalid_argument);
}

}  // namespace taskdict
