// Cases that would take the emulator too long.
#include <optional>

#include "backend/cpu/cpu_backend.hpp"
#include "contract/assignment_problem.hpp"
#include "cuda/solver_checks.hpp"
#include "learn/dictionary/sparse_coding.hpp"

namespace taskdict {

class Large : public SolverTest {
 protected:
  void expect_the_gradient_of_the_cpu(const Matrix<float>& signals, const Matrix<float>& dictionary,
                                      const Matrix<float>& codes) {
    const Index rows = codes.rows();
    const GradientProblem problem{.signals = signals,
                                  .dictionary = dictionary,
                                  .lambda2 = 0.05,
                                  .codes = codes,
                                  .offsets = {0, rows / 3, rows - 9, rows},
                                  .weights = random_matrix(rows, 1, random),
                                  .activation = Activation::atan,
                                  .sum_slopes = random_matrix(3, codes.cols(), random)};
    const Matrix<float> gradient = problem.solve(*backend);
    EXPECT_TRUE(problem.solve(*backend) == gradient);
    EXPECT_LT(relative_error(gradient, problem.solve(*make_cpu_backend())), 1e-4);
  }
};

TEST_F(Large, MoreRowsThanOneLaunchTakes) {
  const Matrix<float> signals = random_unit_rows((1 << 20) + 77, 8, random);
  const Matrix<float> dictionary = random_unit_rows(33, 8, random);
  const Matrix<float> codes = expect_optimal(signals, dictionary, {});
  EXPECT_TRUE(code(signals, dictionary, {}) == codes);
  expect_the_gradient_of_the_cpu(signals, dictionary, codes);
}

TEST_F(Large, ImagePatches) {
  const Matrix<float> signals = random_unit_rows(10'000, 64, random);
  const Matrix<float> dictionary = random_unit_rows(256, 64, random);
  for (const bool nonnegative : {false, true}) {
    const Matrix<float> codes = expect_optimal(signals, dictionary, {0.08, 0.005, nonnegative});
    EXPECT_TRUE(code(signals, dictionary, {0.08, 0.005, nonnegative}) == codes);
    expect_the_gradient_of_the_cpu(signals, dictionary, codes);
  }
}

TEST_F(Large, HundredsOfAtomsInASupport) {
  const Matrix<float> dictionary = random_unit_rows(1500, 32, random);
  const Matrix<float> codes =
      expect_optimal(random_unit_rows(40, 32, random), dictionary, {0.02, 1});
  EXPECT_GT(support_size(codes, 0), 200);
  expect_solved_on_supports(dictionary, codes);
}

TEST_F(Large, AssignsBitsAsTheCpuDoes) {
  for (const AssignmentShape shape :
       {AssignmentShape{30'001, 85, 40, 40}, {301, 1554, 950, 950}, {41, 3100, 0, 0}}) {
    const AssignmentProblem problem = random_assignment(shape, Entries::halves, random);
    EXPECT_TRUE(problem.solve(*backend) == problem.solve(*make_cpu_backend())) << shape.atoms;
  }
}

// Enough rows for Thrust's scan to take many blocks.
TEST_F(Large, DrawsTheSameRowsEveryTime) {
  const Matrix<float> rows = random_matrix(1'000'003, 3, random);
  Matrix<float> points(1, 10'000);
  for (float& point : points.values()) point = static_cast<float>(random.below(1 << 24)) * 0x1p-24F;
  const auto draw = [&](Backend& on) {
    DeviceMatrix<> drawn(on, points.cols(), rows.cols());
    on.draw_rows(DeviceMatrix<>(on, rows).view(), DeviceMatrix<>(on, points).data(), drawn.view());
    return drawn.download();
  };
  const Matrix<float> drawn = draw(*backend);
  EXPECT_TRUE(draw(*backend) == drawn);
  // Rounding may give a point or two to the next row, and each adds 0.014.
  EXPECT_LT(relative_error(drawn, draw(*make_cpu_backend())), 0.05);
}

// 8.6 GB of codes, of which only the last row comes back.
TEST_F(Large, MoreEntriesThanAnIntCounts) {
  constexpr Index atoms = 1024;
  constexpr Index rows = (Index{1} << 31) / atoms + 1;
  Matrix<float> signals(rows, 2);
  signals(rows - 1, 0) = 1;
  const Matrix<float> dictionary = random_matrix(atoms, 2, random);
  const Matrix<float> expected = code({1, 2, {1, 0}}, dictionary, {});
  std::optional<DeviceMatrix<>> codes;
  try {
    codes.emplace(*backend, rows, atoms);
  } catch (const std::runtime_error& error) {
    // All that a small GPU can show, since a skipped test fails the bundle's run.
    EXPECT_THAT(error.what(), testing::HasSubstr("out of memory"));
    return;
  }
  backend->code(upload(signals).view(), upload(dictionary).view(), {}, Start::cold, codes->view());
  Matrix<float> last(1, atoms);
  backend->download(codes->view().row(rows - 1), last.data(), atoms * sizeof(float));
  EXPECT_EQ(last, expected);
}

TEST_F(Large, CodesEmbeddingsFromTheHostInSeveralBlocks) {
  const Matrix<float> signals = random_unit_rows(15'000, 384, random);
  const Matrix<float> dictionary = random_unit_rows(4096, 384, random);
  const CodingOptions options{0.11, 0.005};
  const CsrMatrix codes = HostCoder(*backend, dictionary, options).sparse_codes(signals);
  EXPECT_LT(OptimalityCheck(dictionary, options).residual(signals, codes), 1e-6);
}

// H would take 12.8 GB.
TEST_F(Large, CodesWithoutTheHessian) {
  expect_optimal(random_unit_rows(20, 64, random), random_unit_rows(40'000, 64, random), {});
}

// FISTA needs H, which would take 8 TB of the GPU's memory. None of the host's is asked for.
TEST_F(Large, WorksAgainAfterRunningOutOfMemory) {
  const auto atoms = upload(Matrix<float>(1 << 20, 1));
  EXPECT_THAT([&] { backend->prepare(atoms.view(), {.solver = Solver::fista}); },
              testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("out of memory")));
  expect_optimal(random_unit_rows(100, 8, random), random_unit_rows(20, 8, random), {});
  auto drawn = poisoned(1, 1);
  backend->draw_rows(upload({2, 1, {0, 3}}).view(), upload({1, 1}).data(), drawn.view());
  EXPECT_EQ(drawn.download()(0, 0), 3);
}

}  // namespace taskdict
