#include "emulator.hpp"

#include <cublas_v2.h>

#include <numeric>

#include "cuda/sample_kernels.hpp"
#include "stream.hpp"
#include "support/support.hpp"

namespace taskdict {

class Emulator : public testing::Test {
 protected:
  using Kernel = void (*)(float*);
  static constexpr std::size_t bytes = 64 * sizeof(float);

  void SetUp() override {
    GTEST_FLAG_SET(death_test_style, "threadsafe");  // OpenBLAS has started threads.
    std::iota(ramp.begin(), ramp.end(), 0.0F);
    stream.copy(ramp.data(), data.data(), bytes, cudaMemcpyHostToDevice);
    stream.wait();
  }

  std::vector<float> download(const float* device) {
    std::vector<float> host(64);
    stream.copy(device, host.data(), bytes, cudaMemcpyDeviceToHost);
    stream.wait();
    return host;
  }

  cudaError_t launch(Kernel kernel, float* array, dim3 grid = 1, dim3 block = 64,
                     std::size_t shared = 64 * sizeof(double)) {
    const cudaLaunchConfig_t config{grid, block, shared, stream.get()};
    const cudaError_t status = cudaLaunchKernelEx(&config, kernel, array);
    stream.wait();
    return status;
  }

  std::vector<float> run(Kernel kernel) {
    EXPECT_EQ(launch(kernel, data.data()), cudaSuccess);
    return download(data.data());
  }

  /// C = AB, each 2 × 2 but for the leading dimension of A.
  cublasStatus_t multiply(const float* a, Index leading, const float* b, float* c) {
    cublasHandle_t handle = nullptr;
    cublasCreate(&handle);
    const gpu::Owned<cublasHandle_t, cublasDestroy> owner(handle);
    cublasSetStream(handle, stream.get());
    const float one = 1;
    const float zero = 0;
    const cublasStatus_t status = cublasSgemm_64(handle, CUBLAS_OP_N, CUBLAS_OP_N, 2, 2, 2, &one, a,
                                                 leading, b, 2, &zero, c, 2);
    stream.wait();
    return status;
  }

  std::vector<float> ramp = std::vector<float>(64);
  gpu::Stream stream;
  gpu::DeviceBuffer<float> data{stream, 64};
};

TEST_F(Emulator, SharesMemoryAcrossABarrier) {
  EXPECT_EQ(run(samples::reverse), std::vector(ramp.rbegin(), ramp.rend()));
}

TEST_F(Emulator, ShufflesAndVotesWithinEachWarp) {
  const std::vector<float> result = run(samples::use_warp_intrinsics);
  EXPECT_EQ(result[10], 3'11'07);
  EXPECT_EQ(result[41], 35'40'00);
}

TEST_F(Emulator, OrdersThreadsByTheSeed) {
  const auto order = [&](std::uint64_t seed) {
    emulator::machine().seed = seed;
    return run(samples::record_order);
  };
  EXPECT_THAT(order(1), testing::UnorderedElementsAreArray(ramp));
  EXPECT_EQ(order(1), order(1));
  EXPECT_NE(order(1), order(2));
}

TEST_F(Emulator, FillsNewMemoryWithNaN) {
  const gpu::DeviceBuffer<float> fresh(stream, 64);
  EXPECT_THAT(download(fresh.data()), testing::Each(testing::IsNan()));
}

TEST_F(Emulator, DoesNoWorkUntilItIsWaitedFor) {
  std::vector<float> host(64);
  stream.copy(data.data(), host.data(), bytes, cudaMemcpyDeviceToHost);
  EXPECT_NE(host, ramp);
  stream.wait();
  EXPECT_EQ(host, ramp);
}

TEST_F(Emulator, TrapsRaces) {
  EXPECT_DEATH(run(samples::reverse_without_barrier), "race");
  EXPECT_DEATH(run(samples::overwrite_what_others_read), "race");
  EXPECT_DEATH(run(samples::order_by_shuffle), "race: read after");
  EXPECT_DEATH(run(samples::order_warps_by_warp_barrier), "race");
  EXPECT_DEATH(launch(samples::write_own_entry, data.data(), 2), "race: write after");
}

TEST_F(Emulator, TrapsBadAccesses) {
  EXPECT_DEATH(run(samples::read_past_the_end), "out of bounds");
  EXPECT_DEATH(run(samples::write_before_the_start), "out of bounds");
  EXPECT_DEATH(run(samples::write_past_shared_memory), "out of bounds");
  EXPECT_DEATH(run(samples::read_new_shared_memory), "uninitialised data.* in shared memory");
  EXPECT_DEATH(run(samples::write_misaligned), "misaligned");
  const gpu::DeviceBuffer<float> fresh(stream, 64);
  EXPECT_DEATH(launch(samples::reverse, fresh.data()), "uninitialised data.* in global memory");
  EXPECT_DEATH(download(data.data() + 1), "cudaMemcpyAsync is out of bounds");
}

TEST_F(Emulator, TrapsFreedMemory) {
  auto* freed = static_cast<float*>(stream.allocate(bytes));
  stream.release(freed);
  stream.wait();
  EXPECT_DEATH(launch(samples::write_own_entry, freed), "out of bounds");
  EXPECT_DEATH(stream.release(freed), "not an allocation");
}

TEST_F(Emulator, KeepsHostAndDeviceApart) {
  EXPECT_DEATH(launch(samples::write_own_entry, ramp.data()), "host memory");
  EXPECT_DEATH(multiply(ramp.data(), 2, data.data(), data.data() + 8), "host memory");
  EXPECT_DEATH(download(ramp.data()), "host memory");
  EXPECT_DEATH(*static_cast<volatile float*>(data.data()) = 1, "");
}

TEST_F(Emulator, RejectsDivergenceAndBadMasks) {
  EXPECT_DEATH(run(samples::leave_before_barrier), "divergent barrier");
  EXPECT_DEATH(run(samples::wait_at_two_barriers), "divergent barrier");
  EXPECT_DEATH(run(samples::shuffle_in_a_branch), "divergent barrier");
  EXPECT_DEATH(run(samples::leave_self_out_of_mask), "bad mask");
}

TEST_F(Emulator, RejectsLaunchesBeyondTheHardware) {
  const Kernel kernel = samples::write_own_entry;
  EXPECT_EQ(launch(kernel, data.data(), 0), cudaErrorInvalidConfiguration);
  EXPECT_EQ(launch(kernel, data.data(), 1U << 31), cudaErrorInvalidConfiguration);
  EXPECT_EQ(launch(kernel, data.data(), 1, 1025), cudaErrorInvalidConfiguration);
  EXPECT_EQ(launch(kernel, data.data(), 1, 64, 48 * 1024 + 1), cudaErrorInvalidValue);
}

TEST_F(Emulator, MultipliesByColumnsAndChecksLeadingDimensions) {
  // (0 3; 1 4)(4 6; 5 7) = (15 21; 24 34)
  EXPECT_EQ(multiply(data.data(), 3, data.data() + 4, data.data() + 60), CUBLAS_STATUS_SUCCESS);
  const std::vector<float> result = download(data.data());
  EXPECT_THAT(std::vector(result.begin() + 60, result.end()), testing::ElementsAre(15, 24, 21, 34));
  EXPECT_EQ(multiply(data.data(), 1, data.data(), data.data() + 8), CUBLAS_STATUS_INVALID_VALUE);
  EXPECT_DEATH(multiply(data.data(), 63, data.data(), data.data() + 8), "out of bounds");
}

}  // namespace taskdict
