// What only the emulator can show of the back end: other machines, other limits, and failures.
#include "cuda/solver_checks.hpp"
#include "cuda_backend.hpp"
#include "emulator.hpp"
#include "support/synthetic.hpp"

namespace taskdict {

using emulator::machine;
using testing::HasSubstr;
using testing::ThrowsMessage;

class Machine : public SolverTest {
 protected:
  void TearDown() override { machine() = {}; }

  /// Makes every call of the shape method, and waits once.
  void take_a_shape_step(Index count = 40) {
    const auto x = upload(signals);
    auto atoms = upload(dictionary.select_rows(numbers_between(0, count)));
    const auto weights = upload(random_matrix(1, x.rows(), random));
    const DeviceMatrix<Index> offsets(*backend, {1, 2, {0, x.rows()}});
    const Segments segments{offsets.data(), weights.data(), 1};
    DeviceMatrix<> codes(*backend, x.rows(), atoms.rows());
    DeviceMatrix<> sums(*backend, 1, atoms.rows());
    DeviceMatrix<> gradient(*backend, atoms.rows(), atoms.cols());
    waits_before_the_step = machine().counts.waits;
    backend->quantise(x.view(), atoms.view(), 0, codes.view());
    backend->code(x.view(), atoms.view(), {.lambda = 0.8}, Start::warm, codes.view());
    backend->pool(codes.view(), segments, Activation::atan, sums.view());
    backend->back_propagate({x.view(), atoms.view(), 0.1, codes.view(), segments, Activation::atan},
                            sums.view(), gradient.view(), {});
    backend->descend(gradient.view(), 0.1F, nullptr, atoms.view());
    atoms.download();
  }

  /// The same for binary codes.
  void take_a_binary_step() {
    const auto x = upload(signals);
    const auto points = upload({1, 2, {0.25F, 0.75F}});
    const DeviceMatrix<int> labels(*backend, Matrix<int>(x.rows(), 1));
    auto matrix = upload({2, 2, {2, 1, 1, 2}});
    const auto gram = upload({2, 2, {1, 0, 0, 1}});
    auto scores = upload({x.rows(), 2});
    DeviceMatrix<> atoms(*backend, 2, x.cols());
    DeviceMatrix<> slopes(*backend, x.rows(), 2);
    DeviceMatrix<> changes(*backend, x.rows(), 1);
    DeviceMatrix<Word> bits(*backend, x.rows(), 1);
    waits_before_the_step = machine().counts.waits;
    backend->draw_rows(x.view(), points.data(), atoms.view());
    backend->solve_positive_definite(matrix.view(), atoms.view());
    backend->multiply(x.view(), atoms.view(), {.b = Transpose::yes}, slopes.view());
    backend->pack(slopes.view(), bits.view());
    backend->assign_bits(
        {gram.view(), slopes.view(), {1, gram.view(), labels.data(), scores.view()}, {}},
        bits.view(), changes.view());
    backend->unpack(bits.view(), slopes.view());
    slopes.download();
  }

  const Matrix<float> signals = random_unit_rows(11, 6, random);
  const Matrix<float> dictionary = random_unit_rows(40, 6, random);
  int waits_before_the_step = 0;
};

TEST_F(Machine, AStepWaitsOnlyForItsResult) {
  take_a_shape_step();
  EXPECT_EQ(machine().counts.waits - waits_before_the_step, 1);
  take_a_binary_step();
  EXPECT_EQ(machine().counts.waits - waits_before_the_step, 1);
}

TEST_F(Machine, MakesOneHandleForCusolverAndOnlyWhenItSolves) {
  const int handles = emulator::live_handles();
  take_a_shape_step();
  EXPECT_EQ(emulator::live_handles(), handles);
  take_a_binary_step();
  take_a_binary_step();
  EXPECT_EQ(emulator::live_handles(), handles + 1);
}

TEST_F(Machine, FindsAFailedFactorThatCusolverDoesNotReport) {
  machine().potrf_sets_info = false;
  backend->solve_positive_definite(upload({2, 2, {1, 2, 2, 1}}).view(), upload({2, 1}).view());
  EXPECT_THAT([&] { backend->synchronise(); },
              ThrowsMessage<std::runtime_error>(HasSubstr("not positive definite, at row 2")));
}

TEST_F(Machine, EveryFailedCallIsNamedAndNothingLeaks) {
  backend.reset();
  int call = 0;
  for (bool failed = true; failed; ++call) {
    machine() = {.calls_before_failure = call, .failed_call = ""};
    std::string message;
    try {
      backend = make_test_backend();
      take_a_binary_step();
      take_a_shape_step();
      take_a_shape_step(5);
    } catch (const std::runtime_error& error) {
      message = error.what();
    }
    machine().calls_before_failure = -1;  // A destructor can report nothing.
    backend.reset();
    failed = !machine().failed_call.empty();
    ASSERT_EQ(failed, !message.empty()) << machine().failed_call << message;
    ASSERT_THAT(message, HasSubstr(machine().failed_call));
    ASSERT_EQ(emulator::allocated_bytes(), 0) << message;
    ASSERT_EQ(emulator::live_handles(), 0) << message;
  }
  EXPECT_GT(call, 50);
}

TEST_F(Machine, WorksAgainAfterRunningOutOfMemory) {
  machine().memory_bytes = 10'000;
  EXPECT_THAT(
      [&] { code(signals, dictionary, {}); },
      ThrowsMessage<std::runtime_error>(HasSubstr("Async of 14080 bytes failed: out of memory")));
  machine().memory_bytes = 1'000'000;
  expect_optimal(signals, dictionary, {});
  EXPECT_NO_THROW(take_a_binary_step());
}

TEST_F(Machine, RefusesNoGpuAndAnOldOne) {
  machine().capability = 70;
  EXPECT_THAT(make_test_backend, ThrowsMessage<std::runtime_error>(HasSubstr("capability 7.0")));
  machine().devices = 0;
  EXPECT_THAT(make_test_backend, ThrowsMessage<std::runtime_error>(HasSubstr("no CUDA-capable")));
}

TEST_F(Machine, ReportsNonConvergenceOnceAtTheNextWait) {
  backend = gpu::make_cuda_backend({.steps_an_atom = 0});
  auto codes = poisoned(11, 40);
  backend->code(upload(signals).view(), upload(dictionary).view(), {}, Start::cold, codes.view());
  EXPECT_THAT([&] { codes.download(); },
              ThrowsMessage<std::runtime_error>(HasSubstr("did not converge for 11 of")));
  EXPECT_NO_THROW(code(signals, dictionary, {.solver = Solver::ista, .iterations = 1}));
}

TEST_F(Machine, GivesTheSameBitsInAnyOrderOnAnyGridAndWithoutPools) {
  const CodingOptions options{0.02, 1};
  const Matrix<float> expected = expect_optimal(signals, dictionary, options);
  machine().seed = 1234;
  machine().multiprocessors = 1;
  machine().has_pools = false;
  backend = gpu::make_cuda_backend({.chunk_rows = 5, .workspace_bytes = 1});
  EXPECT_EQ(code(signals, dictionary, options), expected);
  expect_solved_on_supports(dictionary, expected);
}

TEST_F(Machine, BothPassesFindTheSameCodes) {
  const CodingOptions options{0.05, 0.01};
  const Matrix<float> expected = expect_optimal(signals, dictionary, options);
  for (const Index iterations : {0, 3, 100}) {
    backend = gpu::make_cuda_backend({.shared_support = 2, .approach_iterations = iterations});
    EXPECT_LT(relative_error(code(signals, dictionary, options), expected), 1e-6);
  }
}

TEST_F(Machine, ALaneForEachAtomFindsTheSameCodesWithFewerExchangesAndBarriers) {
  const Matrix<float> descriptors = smooth_descriptors(60, 16, random);
  const Matrix<float> atoms = smooth_descriptors(32, 16, random);
  const auto run = [&](const gpu::Limits& limits) {
    backend = gpu::make_cuda_backend(limits);
    machine().counts = {};
    Matrix<float> codes = expect_optimal(descriptors, atoms, {});
    return std::pair(std::move(codes), machine().counts);
  };
  const auto [expected, general] = run({.small_atoms = 0});
  const auto [codes, small] = run({});
  EXPECT_LT(relative_error(codes, expected), 1e-7);
  EXPECT_LT(small.exchanges, general.exchanges * 2 / 3);
  EXPECT_LT(small.warp_barriers, general.warp_barriers / 4);
  // Those that run out of steps are left to the general solver.
  for (const Index steps : {0, 6}) {
    EXPECT_LT(relative_error(run({.small_steps = steps}).first, expected), 1e-7);
  }
}

TEST_F(Machine, EveryWayToTheGradientAgreesAndGivesTheSameBitsOnAnyGrid) {
  const GradientProblem problem{.signals = random_matrix(70, 6, random),
                                .dictionary = random_unit_rows(20, 6, random),
                                .lambda2 = 0.05,
                                .codes = codes_with_supports(20, std::vector<Index>(70, 4)),
                                .offsets = {0, 9, 9, 50, 70},
                                .weights = random_matrix(70, 1, random),
                                .activation = Activation::atan,
                                .sum_slopes = random_matrix(4, 20, random)};
  const Matrix<float> expected = problem.solve(*backend);
  machine().multiprocessors = 1;
  EXPECT_EQ(problem.solve(*make_test_backend()), expected);
  for (const Index support : {3, 32}) {
    backend = gpu::make_cuda_backend(
        {.small_atoms = 0, .shared_support = support, .beta_entries = Index{16} * 20});
    EXPECT_LT(relative_error(problem.solve(*backend), expected), 1e-5);
  }
}

TEST_F(Machine, KeepsItsWorkspaceWithinTheLimit) {
  machine().multiprocessors = 100;
  machine().memory_bytes = 1'000'000;  // A workspace for each of these rows would take 4 MB.
  backend = gpu::make_cuda_backend({.workspace_bytes = 500'000});
  expect_solved_on_supports(random_unit_rows(100, 6, random),
                            codes_with_supports(100, std::vector<Index>(100, 3)));
}

}  // namespace taskdict
