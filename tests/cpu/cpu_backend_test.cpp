// What the contract suite's small batches do not reach: landmarks, the table of inverses, threads.
#include "cpu/cpu_backend.hpp"

#include "contract/fixture.hpp"
#include "core/parallel.hpp"
#include "cpu/tabulated_system.hpp"
#include "evaluation/optimality.hpp"
#include "support/synthetic.hpp"

namespace taskdict {

std::unique_ptr<Backend> make_test_backend() {
  return make_cpu_backend();
}

using Cpu = BackendTest;

TEST_F(Cpu, CodesALargeBatchExactlyFromLandmarksAndFromEarlierCodes) {
  const Matrix<float> signals = smooth_descriptors(30'000, 16, random);
  Matrix<float> dictionary = smooth_descriptors(32, 16, random);
  const Matrix<float> earlier = code(signals, dictionary, {});
  ASSERT_TRUE(cpu::supports_recur(earlier.view()));
  EXPECT_LT(optimality_residual(signals, dictionary, {}, earlier), 2e-7);

  for (float& entry : dictionary.values()) entry += 0.003F * static_cast<float>(random.normal());
  EXPECT_LT(relative_error(code(signals, dictionary, {}, &earlier), code(signals, dictionary, {})),
            1e-7);
}

TEST_F(Cpu, DoesNotTabulateSupportsThatNeverRecur) {
  const Matrix<float> codes =
      code(random_unit_rows(2000, 16, random), random_unit_rows(64, 16, random), {});
  EXPECT_FALSE(cpu::supports_recur(codes.view()));
}

TEST_F(Cpu, TheTableAgreesWithDirectSolvesAsItFillsAndStartsAgain) {
  const cpu::Gram gram(random_unit_rows(200, 10, random).view(), 0.1);
  cpu::TabulatedSystem table(gram);
  cpu::UpdatedSystem direct(gram);
  const std::vector<double> right(gram.width(), 1);
  double largest = 0;
  for (int trial = 0; trial < 60'000; ++trial) {
    std::vector<int> support;
    for (int atom = random.below(20); atom < 200; atom += 1 + random.below(40)) {
      support.push_back(atom);
    }
    std::vector<double> tabulated(gram.width());
    std::vector<double> solved(gram.width());
    table.assign(support);
    table.solve(right.data(), tabulated.data());
    direct.assign(support);
    direct.solve(right.data(), solved.data());
    largest = std::max(largest, l1_distance(tabulated, solved));
  }
  EXPECT_LT(largest, 1e-10);
}

TEST_F(Cpu, TrainsTheSameModelOnAnyNumberOfThreads) {
  const SyntheticShapes shapes(3, 4, 900, random);
  Progress quiet;
  const int threads_before = thread_count();
  for (const ShapeMethod method : {ShapeMethod::vq, ShapeMethod::supervised}) {
    ShapeOptions options = brief_training(method);
    options.dictionary.samples = 9000;
    options.training.vertices = 700;
    const auto train = [&](int threads, std::uint64_t seed) {
      set_thread_count(threads);
      return train_shape_model(*backend, shapes.set, options, Random(seed), quiet).model.dictionary;
    };
    const Matrix<float> expected = train(1, 5);
    EXPECT_EQ(train(2, 5), expected);
    EXPECT_EQ(train(7, 5), expected);
    EXPECT_NE(train(1, 6), expected);
  }
  set_thread_count(threads_before);
}

}  // namespace taskdict
