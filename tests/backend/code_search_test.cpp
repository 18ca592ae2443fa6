// The paths of the CPU's scans. The contract suite has what all back ends share.
#include <rapidcheck.h>

#include "backend/instruction_sets.hpp"
#include "contract/ranking_problem.hpp"

namespace taskdict {

using CodeScans = VectorTest;

TEST_F(CodeScans, AgreeWithBruteForce) {
  EXPECT_TRUE(rc::check([&](std::uint64_t seed) {
    Random own(seed);
    const std::array sizes = {own.below(20), own.below(900), own.below(36), own.below(21)};
    const RankingProblem problem(sizes[0], sizes[1], sizes[2], std::pow(own.uniform(), 2),
                                 1 << sizes[3], own);
    RC_ASSERT(problem.is_solved_by(*backend, own.below(own.below(1000) + 1)));
  }));
}

TEST_F(CodeScans, OverflowNoSumInAnyInstructionSet) {
  for (const Index bytes : {1, 32, 195, 600}) {
    RankingProblem problem(16, 290, bytes, 0.5, 1000, random);
    // The largest sums: opposite codes, and the whole range of every table.
    std::ranges::fill(problem.queries.row(0), 0);
    std::ranges::fill(problem.weights.row(0), 1000);
    std::ranges::fill(problem.codes.row(7), UINT8_MAX);
    on_each_instruction_set([&] { EXPECT_TRUE(problem.is_solved_by(*backend, 9)) << bytes; });
  }
}

TEST_F(CodeScans, CountEveryBitOfTheLongestCodes) {
  for (const Index bytes : {4088, 4096}) {
    Matrix<std::uint8_t> ones(260, bytes);
    std::ranges::fill(ones.values(), UINT8_MAX);
    on_each_instruction_set([&] {
      EXPECT_THAT(
          nearest_codes(*backend, Matrix<std::uint8_t>(16, bytes), ones, 3).distances.values(),
          testing::Each(8 * bytes));
    });
  }
}

TEST_F(CodeScans, ScreenOutNoNearCodeInAnyInstructionSet) {
  for (const Index queries : {1, 2}) {
    for (const Index bytes : {5, 11, 32}) {
      const RankingProblem problem(queries, 3000, bytes, 0.5, 1 << 20, random);
      on_each_instruction_set([&] { EXPECT_TRUE(problem.is_solved_by(*backend, 20)) << bytes; });
    }
  }
}

TEST_F(CodeScans, MergePartsOfTheCollectionAndGroupsOfQueries) {
  const Caller three_threads(3, [] {});
  EXPECT_TRUE(RankingProblem(1, 110'000, 3, 0.5, 99, random).is_solved_by(*backend, 100));
  EXPECT_TRUE(RankingProblem(2, 12'500, 3, 0.5, 99, random).is_solved_by(*backend, 20'000));
  EXPECT_TRUE(RankingProblem(259, 8200, 1, 0.5, 99, random).is_solved_by(*backend, 10));
  EXPECT_TRUE(RankingProblem(3100, 300, 2, 0.5, 99, random).is_solved_by(*backend, 1));
}

}  // namespace taskdict
