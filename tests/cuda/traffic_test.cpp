// What crosses between the host and the GPU, and what happens when the GPU's memory is too small.
#include "contract/fixture.hpp"
#include "cuda_backend.hpp"
#include "emulator.hpp"
#include "learn/attributes/growth.hpp"
#include "learn/shapes/supervised.hpp"
#include "support/planted.hpp"
#include "support/synthetic.hpp"

namespace taskdict {

using emulator::machine;

class Traffic : public BackendTest {
 protected:
  void TearDown() override { machine() = {}; }

  void use_a_gpu_of(std::size_t bytes) {
    backend.reset();
    machine() = {};
    machine().memory_bytes = bytes;
    backend = make_test_backend();
  }
};

TEST_F(Traffic, ASupervisedStepWaitsOnceAndMovesOnlyTheBagsAndTheirSlopes) {
  const Matrix<float> initial = smooth_descriptors(32, 8, random);
  for (const int classes : {2, 4}) {
    const SyntheticShapes shapes(classes, 3, 10, Random(2));
    ShapeOptions options = brief_training(ShapeMethod::supervised);
    options.training.optimiser = Optimiser::adam;
    options.training.resample_every = 100;
    options.loss.margin = 10;  // So that every step has a gradient.
    const auto count = [&](Index steps) {
      options.training.adam.steps = steps;
      machine().counts = {};
      BagModel model;
      model.options = options;
      model.dictionary = initial;
      learn_supervised(shapes.set, model, Random(1), {*backend});
      return machine().counts;
    };
    const emulator::Counts one = count(1);
    const emulator::Counts two = count(2);
    const std::size_t bag_bytes = sizeof(float) * classes * 3 * 32;
    EXPECT_EQ(one.waits, 2);  // Loading the batch takes none, and the result one.
    EXPECT_EQ(two.waits - one.waits, 1);
    EXPECT_EQ(two.launches - one.launches, 12);
    EXPECT_EQ(two.allocations - one.allocations, 6);
    EXPECT_EQ(two.uploaded_bytes - one.uploaded_bytes, bag_bytes);
    EXPECT_EQ(two.downloaded_bytes - one.downloaded_bytes, bag_bytes + 2 * sizeof(int));
  }
}

TEST_F(Traffic, CopiesThatFillOrPassThePinnedMemoryKeepEveryBit) {
  backend = gpu::make_cuda_backend({.staging_bytes = 1000});
  std::vector<Matrix<float>> expected;
  std::vector<DeviceMatrix<>> copies;
  for (const Index length : {100, 100, 100, 250, 251, 1, 249}) {
    Matrix<float> host = expected.emplace_back(random_matrix(1, length, random));
    copies.push_back(upload(host));
    std::ranges::fill(host.values(), NAN);
  }
  EXPECT_EQ(machine().counts.unpinned_bytes, 0);
  for (std::size_t i = 0; i < copies.size(); ++i) EXPECT_EQ(copies[i].download(), expected[i]);
  EXPECT_EQ(machine().counts.unpinned_bytes, 0);
}

TEST_F(Traffic, ShapesAndSignalsAreCodedInBlocksThatFit) {
  const SyntheticShapes shapes(4, 10, 40, Random(2));
  const Matrix<float> signals = smooth_descriptors(1601, 8, random);
  BagModel model;
  model.dictionary = smooth_descriptors(4, 8, random);
  const Matrix<float> bags = encode_shapes(*backend, model, shapes.set.shapes);
  const Matrix<float> codes = code(signals, model.dictionary, model.options.coding);
  use_a_gpu_of(40'000);  // Less than the signals alone take.
  EXPECT_EQ(encode_shapes(*backend, model, shapes.set.shapes, 2000), bags);
  EXPECT_EQ(HostCoder(*backend, model.dictionary, model.options.coding).dense_codes(signals),
            codes);
  EXPECT_EQ(machine().counts.mapped_bytes, 0);
}

TEST_F(Traffic, ShapesThatDoNotFitTrainTheSameModel) {
  const SyntheticShapes shapes(3, 4, 100, Random(2));
  ShapeOptions options = brief_training(ShapeMethod::supervised);
  options.dictionary.atoms = 4;
  options.dictionary.samples = 1000;
  options.dictionary.iterations = options.training.adam.steps = 2;
  options.training.vertices = 100;
  const auto train = [&] {
    return train_shape_model(shapes.set, options, Random(1), {*backend}).model.dictionary;
  };
  const Matrix<float> expected = train();
  EXPECT_EQ(machine().counts.mapped_bytes, 0);
  use_a_gpu_of(30'000);  // Less than the samples alone take.
  EXPECT_EQ(train(), expected);
  EXPECT_GT(machine().counts.mapped_bytes, 2 * machine().memory_bytes);
}

TEST_F(Traffic, FeaturesThatDoNotFitTrainTheSameModel) {
  const FeatureSet set = noisy_classes(300, 4, 40, 0.3F, Random(2));
  AttributeOptions options;
  options.preprocess.embedding.enabled = false;
  options.objective = {.gamma = 0.05, .beta = 0.02, .min_atoms = 6, .max_atoms = 6, .passes = 2};
  const auto train = [&] {
    return train_attribute_model(set, numbers_between(0, 300), {}, options, Random(1), {*backend})
        .model.encoder.dictionary.atoms;
  };
  const Matrix<float> expected = train();
  use_a_gpu_of(40'000);
  EXPECT_EQ(train(), expected);
  EXPECT_GT(machine().counts.mapped_bytes, machine().memory_bytes);
}

TEST_F(Traffic, AnArrayGoesToTheHostWhenAnotherProgramHasTakenItsRoom) {
  machine().memory_bytes = 1000;
  const Matrix<float> host = random_matrix(20, 20, random);
  auto copy = poisoned(20, 20);
  copy.copy_from(upload(host));
  EXPECT_EQ(copy.download(), host);
  EXPECT_EQ(machine().counts.mapped_bytes, 2 * 1600);
}

TEST_F(Traffic, RunningOutOfBothMemoriesNamesTheCall) {
  use_a_gpu_of(1000);
  machine().pinnable_bytes = emulator::allocated_bytes() + 5000;
  EXPECT_THAT([&] { backend->allocate(6000); },
              testing::ThrowsMessage<std::runtime_error>(
                  testing::HasSubstr("cudaHostAlloc of 6000 bytes failed: out of memory")));
  const Matrix<float> host = random_matrix(30, 30, random);
  EXPECT_EQ(upload(host).download(), host);
}

}  // namespace taskdict
