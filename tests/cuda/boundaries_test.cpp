// Sizes on both sides of where the kernels change path. A warp has 32 lanes, and shared memory
// holds supports of 32 and of 72 atoms, ISTA's state for 438, a gradient of 32 × 160, and 3,072
// slopes and scores.
#include "backend/cpu/cpu_backend.hpp"
#include "contract/assignment_problem.hpp"
#include "cuda/solver_checks.hpp"

namespace taskdict {

using Boundaries = SolverTest;

TEST_F(Boundaries, FullSupportsAroundOneAndTwoWarps) {
  for (const Index atoms : {1, 31, 32, 33, 64, 65, 72, 73}) {
    const Matrix<float> codes = expect_optimal(random_unit_rows(2, 9, random),
                                               random_unit_rows(atoms, 9, random), {0, 0.1});
    EXPECT_EQ(support_size(codes, 1), atoms);
  }
}

TEST_F(Boundaries, SmallAndLargeSupportsInOneBatch) {
  Matrix<float> signals = random_unit_rows(20, 12, random);
  for (Index i = 0; i < signals.rows(); ++i) {
    for (float& entry : signals.row(i)) entry *= static_cast<float>(i) / 8;
  }
  const Matrix<float> dictionary = random_unit_rows(90, 12, random);
  for (const bool nonnegative : {false, true}) {
    const Matrix<float> codes = expect_optimal(signals, dictionary, {0.06, 5, nonnegative});
    EXPECT_EQ(support_size(codes, 0), 0);
    EXPECT_LT(support_size(codes, 1), 32);
    EXPECT_GT(support_size(codes, 19), 32);
  }
}

TEST_F(Boundaries, GuessesThatFitSharedMemoryAndThatDoNot) {
  const Matrix<float> signals = random_unit_rows(12, 8, random);
  const Matrix<float> dictionary = random_unit_rows(70, 8, random);
  Matrix<float> guess = codes_with_supports(70, {0, 1, 31, 32, 33, 70, 0, 1, 31, 32, 33, 70});
  for (float& entry : guess.values().subspan(guess.size() / 2)) entry *= 1e30F;
  for (const bool nonnegative : {false, true}) {
    const CodingOptions options{0.1, 0.01, nonnegative};
    EXPECT_LT(relative_error(expect_optimal(signals, dictionary, options, &guess),
                             code(signals, dictionary, options)),
              1e-6);
  }
}

TEST_F(Boundaries, LargeSupportsOfDependentAtomsWithNoRidge) {
  const Matrix<float> signals = random_unit_rows(2, 5, random);
  std::vector<Index> repeated(80);
  for (Index& atom : repeated) atom = random.below(20);
  const Matrix<float> dictionary = random_unit_rows(20, 5, random).select_rows(repeated);
  for (const double lambda : {0.0, 1e-3}) {
    for (const bool nonnegative : {false, true}) {
      expect_optimal(signals, dictionary, {lambda, 0, nonnegative});
    }
  }
}

TEST_F(Boundaries, ADictionaryOfZerosGivesZeros) {
  const Matrix<float> signals = random_unit_rows(2, 3, random);
  const Matrix<float> guess = random_matrix(2, 40, random);
  for (const Solver solver : {Solver::exact, Solver::fista}) {
    EXPECT_EQ(code(signals, Matrix<float>(40, 3), {0, 0, false, solver}, &guess),
              Matrix<float>(2, 40));
  }
}

TEST_F(Boundaries, IstaInSharedAndInGlobalMemory) {
  for (const Index atoms : {438, 439}) {
    expect_optimal(random_unit_rows(2, 40, random), random_unit_rows(atoms, 40, random),
                   {0.25, 1, false, Solver::fista});
  }
}

// The leading eigenvector is (1, −1, 1, −1 …), which a power iteration from all ones never sees.
TEST_F(Boundaries, TheStepSizeAllowsForOpposedAtoms) {
  Matrix<float> dictionary(40, 1);
  for (Index j = 0; j < 40; ++j) dictionary(j, 0) = j % 2 == 0 ? 1 : -1;
  expect_optimal(random_matrix(11, 1, random), dictionary, {0.1, 1, false, Solver::fista});
}

TEST_F(Boundaries, SolvesOnSupportsAroundOneAndTwoWarps) {
  expect_solved_on_supports(random_unit_rows(80, 10, random),
                            codes_with_supports(80, {33, 0, 1, 31, 32, 64, 65, 72, 2, 73, 5, 3}));
}

// With the column that each row adds, the atoms have 32, 33, 160 and 161 entries.
TEST_F(Boundaries, SolvesOnSupportsOfSmallDictionariesInOnePassAndByProducts) {
  for (const Index length : {26, 27, 154, 155}) {
    expect_solved_on_supports(random_unit_rows(32, length, random),
                              codes_with_supports(32, {5, 0, 32, 31, 1, 9}));
  }
}

TEST_F(Boundaries, SmallDictionariesOfDependentAtomsWithNoRidge) {
  const Matrix<float> signals = random_unit_rows(6, 5, random);
  std::vector<Index> repeated(32);
  for (Index& atom : repeated) atom = random.below(12);
  const Matrix<float> dictionary = random_unit_rows(12, 5, random).select_rows(repeated);
  Matrix<float> guess = codes_with_supports(32, {0, 7, 32, 1, 7, 32});
  for (float& entry : guess.values().subspan(guess.size() / 2)) entry *= 1e30F;
  for (const double lambda : {0.0, 1e-3}) {
    for (const bool nonnegative : {false, true}) {
      expect_optimal(signals, dictionary, {lambda, 0, nonnegative}, &guess);
    }
  }
}

TEST_F(Boundaries, PoolsOneSegmentInMorePartsThanABlockHasWarps) {
  constexpr Index rows = 17 * 32 + 5;
  const Matrix<float> weights = random_matrix(1, rows, random);
  const Matrix<float> codes = random_matrix(rows, 3, random);
  const DeviceMatrix<Index> offsets(*backend, {1, 2, {0, rows}});
  auto sums = poisoned(1, 3);
  backend->pool(upload(codes).view(), {offsets.data(), upload(weights).data(), 1},
                Activation::identity, sums.view());
  EXPECT_LT(
      relative_error(sums.download(), product_of(weights.cast<double>(), codes.cast<double>())),
      1e-6);
}

TEST_F(Boundaries, PoolsShortAndEmptySegments) {
  const Matrix<Index> offsets(1, 8, {0, 0, 15, 31, 48, 48, 49, 100});
  const Matrix<float> weights = random_matrix(1, 100, random);
  const DeviceMatrix<Index> device_offsets(*backend, offsets);
  const auto device_weights = upload(weights);
  for (const Index atoms : {32, 33}) {
    const Matrix<float> codes = random_matrix(100, atoms, random);
    Matrix<double> expected(7, atoms);
    for (Index segment = 0; segment < 7; ++segment) {
      for (Index row = offsets(0, segment); row < offsets(0, segment + 1); ++row) {
        for (Index j = 0; j < atoms; ++j) expected(segment, j) += weights(0, row) * codes(row, j);
      }
    }
    auto sums = poisoned(7, atoms);
    backend->pool(upload(codes).view(), {device_offsets.data(), device_weights.data(), 7},
                  Activation::identity, sums.view());
    EXPECT_LT(relative_error(sums.download(), expected), 1e-6);
  }
}

TEST_F(Boundaries, AssignsBitsInSharedAndInGlobalMemory) {
  for (const Index classes : {3072 - 67, 3073 - 67}) {
    const AssignmentProblem problem =
        random_assignment({9, 67, classes, 2}, Entries::halves, random);
    EXPECT_EQ(problem.solve(*backend), problem.solve(*make_cpu_backend()));
  }
}

TEST_F(Boundaries, TheFirstOfEqualCentresMayBelongToALaterLane) {
  Matrix<float> centres(40, 1);
  centres(20, 0) = centres(33, 0) = 1;
  auto codes = poisoned(1, 40);
  backend->quantise(upload({1, 1, {1}}).view(), upload(centres).view(), 0, codes.view());
  Matrix<float> expected(1, 40);
  expected(0, 20) = 1;
  EXPECT_EQ(codes.download(), expected);
}

}  // namespace taskdict
