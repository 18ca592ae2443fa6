#include "cuda_backend.hpp"

#include "blas.hpp"
#include "contract/checks.hpp"
#include "contract/plugin.hpp"
#include "operations.hpp"

namespace taskdict::gpu {
namespace {

class CudaBackend final : public Backend {
 public:
  explicit CudaBackend(const Limits& limits)
      : limits_(limits), blas_(stream_), device_failures_(stream_, 1) {
    stream_.clear(device_failures_.data(), sizeof(int));
  }

  std::string name() const override { return "cuda (" + stream_.device_name() + ")"; }

  void* allocate(std::size_t bytes) override { return stream_.allocate(bytes); }
  void release(void* memory) noexcept override { stream_.release(memory); }

  void upload(const void* host, void* device, std::size_t bytes) override {
    stream_.copy(host, device, bytes, cudaMemcpyHostToDevice);
    stream_.wait();
  }

  void download(const void* device, void* host, std::size_t bytes) override {
    stream_.copy(device, host, bytes, cudaMemcpyDeviceToHost);
    synchronise();
  }

  void copy(const void* source, void* target, std::size_t bytes) override {
    stream_.copy(source, target, bytes, cudaMemcpyDeviceToDevice);
  }

  void synchronise() override {
    if (!may_have_failed_) {
      stream_.wait();
      return;
    }
    stream_.copy(device_failures_.data(), &failures_, sizeof(int), cudaMemcpyDeviceToHost);
    stream_.wait();
    may_have_failed_ = false;
    if (failures_ == 0) return;
    stream_.clear(device_failures_.data(), sizeof(int));
    throw std::runtime_error("code: the active-set solver did not converge for " +
                             std::to_string(failures_) + " of the signals");
  }

  void multiply(ConstView a, ConstView b, const Product& product, View c) override {
    const Index depth = check_multiply(a, b, product, c);
    if (c.size() == 0) return;
    if (depth == 0) {
      scale(stream_, product.keep, c);
    } else {
      blas_.multiply(a, b, product, depth, c);
    }
  }

  void code(ConstView signals, ConstView dictionary, const CodingOptions& options, Start start,
            View codes) override {
    check_coding("code", signals, dictionary, codes);
    if (codes.size() == 0) return;
    may_have_failed_ = true;
    gpu::code(stream_, limits_, signals, dictionary, options, start, codes,
              device_failures_.data());
  }

  void quantise(ConstView signals, ConstView centres, float sigma, View codes) override {
    check_coding("quantise", signals, centres, codes);
    if (codes.size() > 0) gpu::quantise(stream_, signals, centres, sigma, codes);
  }

  void solve_on_supports(ConstView dictionary, double lambda2, ConstView codes,
                         View slopes) override {
    check_solve_on_supports(dictionary, codes, slopes);
    if (codes.size() == 0) return;
    gpu::solve_on_supports(stream_, limits_, dictionary, lambda2, codes, slopes);
  }

  void pool(ConstView codes, const Segments& segments, Activation activation, View sums) override {
    check_pool(codes, segments, sums);
    if (sums.size() > 0) gpu::pool(stream_, codes, segments, activation, sums);
  }

  void pool_adjoint(ConstView codes, const Segments& segments, Activation activation,
                    ConstView sum_slopes, View code_slopes) override {
    check_pool_adjoint(codes, segments, sum_slopes, code_slopes);
    if (codes.size() == 0) return;
    gpu::pool_adjoint(stream_, codes, segments, activation, sum_slopes, code_slopes);
  }

  void descend(ConstView gradient, float rate, const AdamState* adam, View dictionary) override {
    check_descend(gradient, adam, dictionary);
    if (dictionary.size() > 0) gpu::descend(stream_, gradient, rate, adam, dictionary);
  }

 private:
  Limits limits_;
  Stream stream_;
  Blas blas_;
  /// Signals that did not converge. Kernels count them, and the next wait for results fetches that.
  Buffer<int> device_failures_;
  int failures_ = 0;
  bool may_have_failed_ = false;
};

}  // namespace

std::unique_ptr<Backend> make_cuda_backend(const Limits& limits) {
  return std::make_unique<CudaBackend>(limits);
}

}  // namespace taskdict::gpu

taskdict::Backend* taskdict_make_cuda_backend() {
  return taskdict::gpu::make_cuda_backend({}).release();
}
