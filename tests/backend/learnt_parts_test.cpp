// The calls of networks and learnt filters, on batches of several tasks.
#include "backend/cpu/regions.hpp"
#include "backend/instruction_sets.hpp"
#include "contract/network_problem.hpp"
#include "linalg/vectors.hpp"
#include "support/synthetic.hpp"

namespace taskdict {

using LearntParts = VectorTest;

TEST_F(LearntParts, ANetworkIsRightOnEachInstructionSet) {
  for (const Index atoms : {19, 32}) {
    const NetworkProblem problem({1201, 7, atoms, 3}, random);
    on_each_instruction_set([&] { expect_plain_answers(problem, *backend); });
  }
}

TEST_F(LearntParts, GiveTheSameBitsOnAnyNumberOfThreads) {
  const NetworkProblem problem({5003, 7, 19, 3}, random);
  const auto run = [&](int threads) {
    set_thread_count(threads);
    Matrix<float> rows = problem.codes(*backend);
    Matrix<float> slopes(rows.rows(), rows.cols(), std::vector<float>(rows.size(), 1));
    Matrix<float> norms(rows.rows(), 1);
    backend->normalise(rows.view(), norms.view());
    backend->normalise_adjoint(rows.view(), norms.view(), slopes.view());
    EXPECT_NEAR(squared_norm(rows.values()), 5003, 1e-3);
    return std::vector{rows, norms, slopes, problem.gradient(*backend)};
  };
  const int threads_before = thread_count();
  const std::vector<Matrix<float>> expected = run(1);
  EXPECT_EQ(run(2), expected);
  EXPECT_EQ(run(7), expected);
  set_thread_count(threads_before);
}

TEST_F(LearntParts, SignalSlopesFromTheTableOfRegionsMatchTheirDefinition) {
  GradientProblem problem{.signals = smooth_descriptors(5003, 19, random),
                          .dictionary = smooth_descriptors(32, 19, random),
                          .lambda2 = 0.005,
                          .codes = {},
                          .offsets = {0, 1700, 1700, 5003},
                          .weights = random_matrix(5003, 1, random),
                          .activation = Activation::atan,
                          .sum_slopes = random_matrix(3, 32, random)};
  problem.codes = code(problem.signals, problem.dictionary, {});
  std::ranges::fill(problem.codes.row(5), 0.0F);
  std::ranges::fill(problem.codes.row(6), 0.1F);  // Too large a support for the table.
  ASSERT_TRUE(cpu::supports_recur(problem.codes.view()));
  const Matrix<double> expected = plain_slopes(problem).signals;
  on_each_instruction_set([&] {
    Matrix<float> slopes;
    EXPECT_EQ(problem.solve(*backend, &slopes), problem.solve(*backend));
    EXPECT_LT(relative_error(slopes, expected), 1e-5);
  });
}

}  // namespace taskdict
