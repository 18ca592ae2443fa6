// What only the emulator can show of the back end: other machines, other limits, and failures.
#include "contract/plugin.hpp"
#include "cuda/machine_fixture.hpp"
#include "support/synthetic.hpp"

namespace taskdict {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST_F(Machine, AStepWaitsOnlyForItsResult) {
  take_a_shape_step();
  EXPECT_EQ(machine().counts.waits - waits_before_the_step, 1);
  take_a_binary_step();
  EXPECT_EQ(machine().counts.waits - waits_before_the_step, 1);
  take_a_network_step();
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

TEST_F(Machine, WorksAgainAfterRunningOutOfMemory) {
  machine().memory_bytes = 10'000;
  EXPECT_THAT(
      [&] { code(signals, dictionary, {}); },
      ThrowsMessage<std::runtime_error>(HasSubstr("Async of 15360 bytes failed: out of memory")));
  machine().memory_bytes = 1'000'000;
  expect_optimal(signals, dictionary, {});
  EXPECT_NO_THROW(take_a_binary_step());
}

TEST_F(Machine, GivesEachRankOfAMachineTheNextGpu) {
  machine().devices = 3;
  const auto gpu_of = [](int rank) {
    const std::unique_ptr<Backend> made(taskdict_make_cuda_backend(rank));
    return machine().current_device;
  };
  for (const int rank : {0, 1, 2}) EXPECT_EQ(gpu_of(rank), rank);
  EXPECT_EQ(gpu_of(4), 1);
  EXPECT_EQ(gpu_of(-1), 1);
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

TEST_F(Machine, EveryPassFindsTheSameCodes) {
  const CodingOptions options{0.02, 0.5};
  const Matrix<float> expected = expect_optimal(signals, dictionary, options);
  ASSERT_GT(support_size(expected, 0), 9);
  backend = gpu::make_cuda_backend({.shared_support = 2, .wide_support = 3});
  EXPECT_LT(relative_error(code(signals, dictionary, options), expected), 1e-6);
}

TEST_F(Machine, FindsTheSameCodesWithoutTheHessianFromAnyStart) {
  const Matrix<float> few = random_unit_rows(3, 6, random);
  const Matrix<float> atoms = random_unit_rows(150, 6, random);
  const Matrix<float> guess = codes_with_supports(150, {0, 3, 20});
  for (const CodingOptions options : {CodingOptions{0.1, 0.3}, {0.01, 0, true}, {2, 0}}) {
    backend = make_test_backend();
    const Matrix<float> expected = expect_optimal(few, atoms, options);
    backend = gpu::make_cuda_backend({.hessian_bytes = 0, .round_support = 4});
    EXPECT_LT(relative_error(code(few, atoms, options), expected), 1e-6);
    EXPECT_LT(relative_error(code(few, atoms, options, &guess), expected), 1e-6);
  }
}

TEST_F(Machine, DecidesSlopesThatAFloat32ProductCannot) {
  backend = gpu::make_cuda_backend({.hessian_bytes = 0});
  Matrix<float> atoms(40, 3);
  std::ranges::fill(atoms.row(33), 1.0F);
  // In float32, 10⁸ + 1 − 10⁸ = 0.
  const Matrix<float> codes = code({1, 3, {1e8F, 1, -1e8F}}, atoms, {0.25, 0});
  EXPECT_NEAR(codes(0, 33), 0.25, 1e-6);
}

TEST_F(Machine, TakesMemoryOnlyForTheSupportsThatItMeets) {
  const Matrix<float> atoms = random_unit_rows(2000, 6, random);
  const Matrix<float> few = random_unit_rows(2, 6, random);
  machine().memory_bytes = 34'000'000;  // H takes 32 MB, and room for all atoms 16 MB a warp.
  expect_optimal(few, atoms, {});
  backend.reset();
  machine().memory_bytes = 4'000'000;
  backend = make_test_backend();
  expect_optimal(few, atoms, {});
}

TEST_F(Machine, APreparedDictionaryComputesItsTablesOnceAndServesAnyThread) {
  const auto atoms = upload(dictionary);
  const auto x = upload(signals);
  auto codes = poisoned(signals.rows(), dictionary.rows());
  const auto launches = [&](const auto& work) {
    machine().counts = {};
    work();
    return machine().counts.launches;
  };
  const std::unique_ptr<Coder> coder = backend->prepare(atoms.view(), {});
  const int whole =
      launches([&] { backend->code(x.view(), atoms.view(), {}, Start::cold, codes.view()); });
  machine().devices = 2;
  machine().current_device = 1;
  EXPECT_EQ(launches([&] { coder->code(x.view(), Start::cold, codes.view()); }), whole - 2);
  EXPECT_EQ(machine().current_device, 1);
}

TEST_F(Machine, CodesFromTheHostInBlocksThroughPinnedMemory) {
  const Matrix<float> atoms = random_unit_rows(90, 6, random);
  const Matrix<float> expected = code(signals, atoms, {});
  for (const Index hessian_bytes : {1 << 20, 0}) {
    backend = gpu::make_cuda_backend({.hessian_bytes = hessian_bytes, .staging_bytes = 70});
    EXPECT_LT(relative_error(HostCoder(*backend, atoms, {}).dense_codes(signals), expected), 1e-7);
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
  Matrix<float> expected_slopes;
  const Matrix<float> expected = problem.solve(*backend, &expected_slopes);
  machine().multiprocessors = 1;
  EXPECT_EQ(problem.solve(*make_test_backend()), expected);
  for (const Index support : {3, 32}) {
    backend = gpu::make_cuda_backend({.small_atoms = 0,
                                      .shared_support = support,
                                      .wide_support = support,
                                      .chunk_entries = Index{16} * 20});
    Matrix<float> slopes;
    EXPECT_LT(relative_error(problem.solve(*backend, &slopes), expected), 1e-5);
    EXPECT_LT(relative_error(slopes, expected_slopes), 1e-5);
    EXPECT_LT(relative_error(problem.solve(*backend), expected), 1e-5);
  }
}

TEST_F(Machine, ANetworkGivesTheSameBitsOnAnyGridAndWorksInChunks) {
  const NetworkProblem problem({150, 5, 33, 3}, random);
  const Matrix<float> expected = problem.gradient(*backend);
  machine().seed = 1234;
  machine().multiprocessors = 1;
  EXPECT_EQ(problem.gradient(*make_test_backend()), expected);
  for (const Index rows : {16, 70}) {
    expect_plain_answers(problem, *gpu::make_cuda_backend({.chunk_entries = 8 * rows * 33}));
  }
}

TEST_F(Machine, KeepsItsWorkspaceWithinTheLimit) {
  machine().multiprocessors = 100;
  machine().memory_bytes = 1'000'000;  // A workspace for each of these rows would take 1.3 MB.
  backend =
      gpu::make_cuda_backend({.shared_support = 1, .wide_support = 40, .workspace_bytes = 500'000});
  expect_solved_on_supports(random_unit_rows(100, 6, random),
                            codes_with_supports(100, std::vector<Index>(30, 41)));
}

}  // namespace taskdict
