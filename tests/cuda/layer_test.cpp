// The PyTorch layer's two passes, and the classifier's steps, on the emulated GPU.
#include "pipeline/layer.hpp"

#include <cuda_runtime.h>
#include <dlpack/dlpack.h>

#include "backend/cpu/cpu_backend.hpp"
#include "contract/fixture.hpp"
#include "contract/plugin.hpp"
#include "emulator.hpp"
#include "learn/classifier/learner.hpp"

namespace taskdict {

/// Plays another library, with a stream and memory of its own. The emulator runs queued work only
/// when its stream is waited for, and the host cannot touch that memory.
class ForeignTensors : public BackendTest {
 protected:
  ForeignTensors() { cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking); }
  ~ForeignTensors() override {
    backend.reset();
    cudaStreamDestroy(stream);
    for (void* memory : allocations) cudaFree(memory);
    emulator::machine() = {};
  }

  /// The values arrive by work that is only queued.
  DLManagedTensor on_gpu(const Matrix<float>& values, std::vector<std::int64_t> shape) {
    const std::size_t bytes = sizeof(float) * values.size();
    void* first = nullptr;
    cudaMalloc(&first, 2 * bytes);
    allocations.push_back(first);
    cudaMemcpyAsync(first, values.data(), bytes, cudaMemcpyHostToDevice, stream);
    cudaStreamSynchronize(stream);
    const DLManagedTensor tensor = {{first,
                                     {kDLCUDA, 0},
                                     static_cast<int>(shape.size()),
                                     {kDLFloat, 32, 1},
                                     shapes.emplace_back(std::move(shape)).data(),
                                     nullptr,
                                     bytes},
                                    nullptr,
                                    nullptr};
    fills.emplace_back([=, this] {
      cudaMemcpyAsync(static_cast<char*>(first) + bytes, first, bytes, cudaMemcpyDeviceToDevice,
                      stream);
    });
    return tensor;
  }

  Matrix<float> read(const DLManagedTensor& tensor, Index rows, Index cols) const {
    Matrix<float> values(rows, cols);
    cudaMemcpyAsync(values.data(),
                    static_cast<char*>(tensor.dl_tensor.data) + tensor.dl_tensor.byte_offset,
                    sizeof(float) * values.size(), cudaMemcpyDeviceToHost, stream);
    cudaStreamSynchronize(stream);
    return values;
  }

  cudaStream_t stream = nullptr;
  std::vector<void*> allocations;
  std::vector<std::vector<std::int64_t>> shapes;
  std::vector<std::function<void()>> fills;
};

TEST_F(ForeignTensors, BothPassesRunInPlaceOnTheCallersStream) {
  backend.reset(taskdict_make_cuda_backend(0, stream));
  for (const Index v : {9, 40}) {
    GradientProblem problem{.signals = random_unit_rows(6, 5, random),
                            .dictionary = random_unit_rows(v, 5, random),
                            .lambda2 = 0.05,
                            .codes = {6, v},
                            .offsets = numbers_between(0, 7),
                            .weights = {6, 1, std::vector<float>(6, 1)},
                            .activation = Activation::identity,
                            .sum_slopes = random_matrix(6, v, random)};
    const CodingOptions options = {0.1, problem.lambda2};
    make_cpu_backend()->code(problem.signals, problem.dictionary, options, Start::cold,
                             problem.codes.view());
    const DLManagedTensor signals = on_gpu(problem.signals, {2, 3, 5});
    const DLManagedTensor dictionary = on_gpu(problem.dictionary, {v, 5});
    const DLManagedTensor slopes = on_gpu(problem.sum_slopes, {2, 3, v});
    const DLManagedTensor codes = on_gpu(nans(6, v), {2, 3, v});
    const DLManagedTensor in_signals = on_gpu(nans(6, 5), {2, 3, 5});
    const DLManagedTensor in_atoms = on_gpu(nans(v, 5), {v, 5});
    for (const auto& fill : std::exchange(fills, {})) fill();

    emulator::machine().counts = {};
    code_tensors(*backend, signals, dictionary, options, codes);
    back_propagate_tensors(*backend, signals, dictionary, options.lambda2, codes, slopes,
                           in_signals, in_atoms);
    EXPECT_EQ(emulator::machine().counts.uploaded_bytes, 0);
    EXPECT_LE(emulator::machine().counts.downloaded_bytes, 4 * sizeof(int));  // Only counters.

    const PlainSlopes expected = plain_slopes(problem);
    EXPECT_LT(relative_error(read(in_atoms, v, 5), expected.dictionary), 1e-4);
    EXPECT_LT(relative_error(read(in_signals, 6, 5), expected.signals), 1e-4);
    EXPECT_LT(relative_error(read(codes, 6, v), problem.codes), 1e-5);
  }
}

TEST_F(ForeignTensors, ThoseThatDoNotFitAreRefused) {
  const DLManagedTensor square = on_gpu(Matrix<float>(3, 3), {3, 3});
  const auto with = [&](const DLManagedTensor& signals) {
    return [&] { code_tensors(*backend, signals, square, {}, square); };
  };
  DLManagedTensor other = square;
  std::array<std::int64_t, 2> strides = {1, 3};
  other.dl_tensor.strides = strides.data();
  EXPECT_THAT(with(other), IsRefusedWith("signals must be contiguous"));
  (other = square).dl_tensor.dtype.bits = 16;
  EXPECT_THAT(with(other), IsRefusedWith("signals must be float32"));
  (other = square).dl_tensor.device = {kDLCPU, 0};
  EXPECT_THAT(with(other), IsRefusedWith("signals is not on the device"));
  other = on_gpu(Matrix<float>(2, 3), {2, 3});
  EXPECT_THAT(with(other), IsRefusedWith("codes has 3 row(s) of 3, but must have 2 of 3"));
  EXPECT_THAT([&] { code_tensors(*make_cpu_backend(), square, square, {}, square); },
              IsRefusedWith("not in the memory of the device cpu"));
}

using ClassifierSteps = BackendTest;

TEST_F(ClassifierSteps, FollowThoseOfTheCpu) {
  const Matrix<float> signals = random_unit_rows(12, 5, random);
  const Matrix<float> start = random_unit_rows(8, 5, random);
  TargetSet targets = {TargetKind::classes, {"a", "b"}, {}, {}};
  for (Index i = 0; i < 12; ++i) targets.labels.push_back({signals(i, 0) > 0 ? 1 : 0});
  ClassifierOptions options;
  options.coding.lambda = 0.1;
  options.epochs = 2;
  const auto learn = [&](Backend& on) {
    return learn_task_driven(signals, targets, start, options, Random(1), {on});
  };
  const TaskDrivenFit expected = learn(*make_cpu_backend());
  const TaskDrivenFit found = learn(*backend);
  EXPECT_GT(relative_error(expected.dictionary, start), 5e-3);
  EXPECT_LT(relative_error(found.dictionary, expected.dictionary), 1e-4);
  EXPECT_LT(relative_error(found.head, expected.head), 1e-4);
}

}  // namespace taskdict
