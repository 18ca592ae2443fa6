#include "cuda_backend.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "arrays.hpp"
#include "blas.hpp"
#include "cholesky.hpp"
#include "coding.hpp"
#include "contract/checks.hpp"
#include "contract/plugin.hpp"
#include "operations.hpp"
#include "staging.hpp"

namespace taskdict::gpu {
namespace {

/// What has gone wrong on the GPU. Kernels note it, and the next wait for results fetches it.
struct Failures {
  int unconverged_signals = 0;
  int indefinite_row = 0;  ///< From 1.

  /// Empty if there is none.
  std::string message() const {
    if (indefinite_row != 0) {
      return "the matrix is not positive definite, at row " + std::to_string(indefinite_row);
    }
    if (unconverged_signals == 0) return "";
    return "code: the active-set solver did not converge for " +
           std::to_string(unconverged_signals) + " of the signals";
  }
};

class CudaBackend final : public Backend {
 public:
  explicit CudaBackend(const Limits& limits, cudaStream_t borrowed = nullptr)
      : limits_(limits),
        stream_(borrowed),
        blas_(stream_),
        arrays_(stream_),
        staging_(stream_, limits.staging_bytes),
        device_failures_(stream_, 1) {
    limits_.workspace_bytes =
        std::min(limits.workspace_bytes, static_cast<Index>(arrays_.reserve() / 2));
    limits_.hessian_bytes =
        std::min(limits.hessian_bytes, static_cast<Index>(arrays_.capacity() / 4));
    stream_.clear(device_failures_.data(), sizeof(Failures));
  }

  std::string name() const override { return "cuda (" + stream_.device_name() + ")"; }

  void* allocate(std::size_t bytes) override { return arrays_.allocate(bytes); }
  void release(void* memory) noexcept override { arrays_.release(memory); }

  void upload(const void* host, void* device, std::size_t bytes) override {
    if (arrays_.is_on_host(device)) {
      copy_and_wait(host, device, bytes);
    } else {
      staging_.upload(host, device, bytes);
    }
  }

  void download(const void* device, void* host, std::size_t bytes) override {
    if (arrays_.is_on_host(device)) {
      copy_and_wait(device, host, bytes);
    } else {
      staging_.download(device, host, bytes);
    }
    synchronise();
  }

  void copy(const void* source, void* target, std::size_t bytes) override {
    if (arrays_.is_on_host(source) || arrays_.is_on_host(target)) {
      copy_and_wait(source, target, bytes);
    } else {
      stream_.copy(source, target, bytes, cudaMemcpyDeviceToDevice);
    }
  }

  void synchronise() override {
    if (may_have_failed_) staging_.download(device_failures_.data(), &failures_, sizeof(Failures));
    staging_.wait();
    may_have_failed_ = false;
    const std::string message = std::exchange(failures_, {}).message();
    if (message.empty()) return;
    stream_.clear(device_failures_.data(), sizeof(Failures));
    throw std::runtime_error(message);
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

  std::unique_ptr<Coder> prepare(ConstView dictionary, const CodingOptions& options) override {
    check_dictionary("code", dictionary);
    return std::make_unique<CudaCoder>(*this, dictionary, options);
  }

  void quantise(ConstView signals, ConstView centres, float sigma, View codes) override {
    check_coding("quantise", signals, centres, codes);
    if (codes.size() > 0) gpu::quantise(stream_, signals, centres, sigma, codes);
  }

  void count_pairs(ConstView points, View statistics) override {
    check_count_pairs(points, statistics);
    if (statistics.rows > 0) gpu::count_pairs(stream_, points, statistics);
  }

  void pool(ConstView codes, const Segments& segments, Activation activation, View sums) override {
    check_pool(codes, segments, sums);
    if (sums.size() > 0) gpu::pool(stream_, codes, segments, activation, sums);
  }

  void back_propagate(const Forward& forward, ConstView sum_slopes, View gradient,
                      View signal_slopes) override {
    check_back_propagate(forward, sum_slopes, gradient, signal_slopes);
    if (forward.signals.rows == 0) {
      scale(stream_, 0, gradient);
    } else {
      gpu::back_propagate(stream_, blas_, limits_, forward, sum_slopes, gradient, signal_slopes);
    }
  }

  void normalise(View rows, View norms) override {
    check_normalise(rows, norms);
    if (norms.size() > 0) gpu::normalise(stream_, rows, norms);
  }

  void normalise_adjoint(ConstView rows, ConstView norms, View slopes) override {
    check_normalise_adjoint(rows, norms, slopes);
    if (slopes.size() > 0) gpu::normalise_adjoint(stream_, rows, norms, slopes);
  }

  void unroll(ConstView signals, const Network& network, View codes) override {
    check_unroll(signals, network, codes);
    if (codes.size() > 0) gpu::unroll(stream_, blas_, limits_, signals, network, codes);
  }

  void unroll_adjoint(const UnrolledForward& forward, ConstView sum_slopes,
                      View gradient) override {
    check_unroll_adjoint(forward, sum_slopes, gradient);
    if (forward.signals.rows == 0) {
      scale(stream_, 0, gradient);
    } else {
      gpu::unroll_adjoint(stream_, blas_, limits_, forward, sum_slopes, gradient);
    }
  }

  void descend(ConstView gradient, float rate, const AdamState* adam, View dictionary) override {
    check_descend(gradient, adam, dictionary);
    if (dictionary.size() > 0) gpu::descend(stream_, gradient, rate, adam, dictionary);
  }

  void solve_positive_definite(View matrix, View right) override {
    check_solve_positive_definite(matrix, right);
    if (matrix.size() == 0) return;
    if (!cholesky_) cholesky_.emplace(stream_);
    may_have_failed_ = true;
    cholesky_->solve(matrix, right, &device_failures_.data()->indefinite_row);
  }

  void pack(ConstView values, BitView bits) override {
    check_bits("pack", bits, values);
    if (bits.size() > 0) gpu::pack(stream_, values, bits);
  }

  void unpack(ConstBitView bits, View values) override {
    check_bits("unpack", bits, values);
    if (values.size() > 0) gpu::unpack(stream_, bits, values);
  }

  void assign_bits(const Assignment& problem, BitView bits, View changes) override {
    check_assign_bits(problem, bits, changes);
    if (changes.size() > 0) gpu::assign_bits(stream_, problem, bits, changes);
  }

  void rank_by_hamming(ByteView queries, ByteView codes, const RankedCodes& nearest) override {
    check_ranking("rank_by_hamming", queries, codes.cols, codes, nearest);
    if (nearest.rows.size() > 0) gpu::rank_by_hamming(stream_, queries, codes, nearest);
  }

  void rank_by_weights(const WeightedQueries& queries, ByteView codes,
                       const RankedCodes& nearest) override {
    check_ranking("rank_by_weights", queries.weights, 8 * codes.cols + 1, codes, nearest);
    if (nearest.rows.size() > 0) gpu::rank_by_weights(stream_, queries, codes, nearest);
  }

  void draw_rows(ConstView rows, const float* points, View drawn) override {
    check_draw_rows(rows, drawn);
    if (drawn.size() > 0) gpu::draw_rows(stream_, rows, points, drawn);
  }

 private:
  /// It may be kept for long, and be called from a thread that has chosen another GPU.
  class CudaCoder final : public Coder {
   public:
    CudaCoder(CudaBackend& backend, ConstView dictionary, const CodingOptions& options)
        : backend_(backend),
          lambda2_(options.lambda2),
          dictionary_(backend.stream_, backend.blas_, backend.limits_, dictionary, options,
                      &backend.device_failures_.data()->unconverged_signals) {}

    void code(ConstView signals, Start start, View codes) override {
      check_coding("code", signals, dictionary_.atoms(), codes);
      const CurrentDevice device(backend_.stream_);
      backend_.may_have_failed_ = true;
      dictionary_.code(signals, start, codes);
    }

    CsrMatrix code_from_host(ConstView signals) override {
      check_signals("code", signals, dictionary_.atoms());
      if (signals.rows == 0) return {dictionary_.atoms().rows};
      const CurrentDevice device(backend_.stream_);
      if (!backend_.transfers_) backend_.transfers_.emplace(2 * backend_.limits_.staging_bytes);
      backend_.may_have_failed_ = true;
      CsrMatrix codes = dictionary_.code_from_host(signals, *backend_.transfers_);
      backend_.synchronise();
      return codes;
    }

    void back_propagate(ConstView signals, ConstView codes, ConstView code_slopes, View gradient,
                        View signal_slopes) override {
      const CurrentDevice device(backend_.stream_);
      backend_.back_propagate(
          {signals, dictionary_.atoms(), lambda2_, codes, {.count = codes.rows}}, code_slopes,
          gradient, signal_slopes);
    }

   private:
    CudaBackend& backend_;
    double lambda2_;
    DeviceDictionary dictionary_;
  };

  /// For arrays on the host. The host itself may do such a copy, so nothing else must be running.
  void copy_and_wait(const void* source, void* target, std::size_t bytes) {
    staging_.wait();
    stream_.copy(source, target, bytes, cudaMemcpyDefault);
    staging_.wait();
  }

  Limits limits_;
  Stream stream_;
  Blas blas_;
  Arrays arrays_;
  Staging staging_;
  std::optional<Cholesky> cholesky_;    ///< Made at its first use, since shapes have none.
  std::optional<Transfers> transfers_;  ///< Likewise.
  DeviceBuffer<Failures> device_failures_;
  Failures failures_;
  bool may_have_failed_ = false;
};

}  // namespace

std::unique_ptr<Backend> make_cuda_backend(const Limits& limits) {
  return std::make_unique<CudaBackend>(limits);
}

}  // namespace taskdict::gpu

taskdict::Backend* taskdict_make_cuda_backend(int gpu, void* stream) {
  if (gpu >= 0) taskdict::gpu::choose_device(gpu);
  return new taskdict::gpu::CudaBackend({}, static_cast<cudaStream_t>(stream));
}
