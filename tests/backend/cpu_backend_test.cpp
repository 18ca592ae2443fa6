// What the contract suite's small batches do not reach: landmarks, the table of inverses, threads.
#include "backend/cpu/cpu_backend.hpp"

#include "backend/cpu/regions.hpp"
#include "contract/fixture.hpp"
#include "core/parallel.hpp"
#include "learn/dictionary/sparse_coding.hpp"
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

TEST_F(Cpu, MultipliesALargeMatrixByItsOwnTranspose) {
  const Matrix<float> tall = random_matrix(1100, 7, random);
  const Matrix<float> wide = tall.transposed();
  const Matrix<float> expected = product_of(tall, wide);
  EXPECT_LT(relative_error(product_of(tall, tall, {.b = Transpose::yes}), expected), 1e-6);
  EXPECT_LT(relative_error(product_of(wide, wide, {.a = Transpose::yes}), expected), 1e-6);
}

TEST_F(Cpu, ReusesReleasedMemoryButNeverThatInUse) {
  constexpr std::size_t bytes = 3 << 20;
  void* first = backend->allocate(bytes);
  void* second = backend->allocate(bytes);
  backend->release(first);
  void* larger = backend->allocate(bytes + 1);
  void* again = backend->allocate(bytes - 1);
  EXPECT_EQ(again, first);
  EXPECT_THAT(larger, testing::Not(testing::AnyOf(first, second)));
  for (void* memory : {second, larger, again}) backend->release(memory);
}

TEST_F(Cpu, TrainsTheSameModelOnAnyNumberOfThreads) {
  const SyntheticShapes shapes(3, 4, 900, random);
  const int threads_before = thread_count();
  for (const ShapeMethod method : {ShapeMethod::vq, ShapeMethod::supervised}) {
    ShapeOptions options = brief_training(method);
    options.dictionary.samples = 9000;
    options.training.vertices = 700;
    const auto train = [&](int threads, std::uint64_t seed) {
      set_thread_count(threads);
      return train_shape_model(shapes.set, options, Random(seed), {*backend}).model.dictionary;
    };
    const Matrix<float> expected = train(1, 5);
    EXPECT_EQ(train(2, 5), expected);
    EXPECT_EQ(train(7, 5), expected);
    EXPECT_NE(train(1, 6), expected);
  }
  set_thread_count(threads_before);
}

}  // namespace taskdict
