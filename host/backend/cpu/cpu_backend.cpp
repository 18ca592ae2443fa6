#include "backend/cpu/cpu_backend.hpp"

#include <algorithm>
#include <cstring>
#include <list>

#include "backend/cpu/code_scans.hpp"
#include "backend/cpu/memory.hpp"
#include "backend/cpu/operations.hpp"
#include "backend/cpu/simd.hpp"
#include "contract/checks.hpp"
#include "linalg/algebra.hpp"

namespace taskdict {
namespace {

/// Keeps a few released arrays of some megabytes for the next block of rows, since the first touch
/// of fresh pages can cost as much as the work that is done in them.
class MemoryPool {
 public:
  MemoryPool() = default;
  MemoryPool(const MemoryPool&) = delete;
  MemoryPool& operator=(const MemoryPool&) = delete;
  ~MemoryPool() { keep_at_most(0); }

  void* allocate(std::size_t bytes) {
    if (bytes < least_block || bytes > largest_block) return cpu::allocate_aligned(bytes);
    auto block = std::ranges::find_if(
        idle_, [&](const Block& idle) { return idle.bytes >= bytes && idle.bytes / 2 <= bytes; });
    if (block == idle_.end()) {
      lent_.push_front({cpu::allocate_aligned(bytes), bytes});
    } else {
      idle_bytes_ -= block->bytes;
      lent_.splice(lent_.begin(), idle_, block);
    }
    return lent_.front().memory;
  }

  void release(void* memory) noexcept {
    const auto block = std::ranges::find(lent_, memory, &Block::memory);
    if (block == lent_.end()) return std::free(memory);
    idle_bytes_ += block->bytes;
    idle_.splice(idle_.begin(), lent_, block);
    keep_at_most(4 * largest_block);
  }

 private:
  static constexpr std::size_t least_block = 1 << 20;
  static constexpr std::size_t largest_block = 32 << 20;

  struct Block {
    void* memory;
    std::size_t bytes;
  };

  void keep_at_most(std::size_t bytes) noexcept {
    for (; idle_bytes_ > bytes; idle_.pop_back()) {
      idle_bytes_ -= idle_.back().bytes;
      std::free(idle_.back().memory);
    }
  }

  std::list<Block> lent_;
  std::list<Block> idle_;  // The latest first.
  std::size_t idle_bytes_ = 0;
};

class CpuBackend final : public Backend {
 public:
  std::string name() const override { return "cpu"; }

  void* allocate(std::size_t bytes) override {
    return bytes == 0 ? nullptr : pool_.allocate(bytes);
  }

  void release(void* memory) noexcept override { pool_.release(memory); }

  void upload(const void* host, void* device, std::size_t bytes) override {
    copy(host, device, bytes);
  }

  void download(const void* device, void* host, std::size_t bytes) override {
    copy(device, host, bytes);
  }

  void copy(const void* source, void* target, std::size_t bytes) override {
    if (bytes > 0) std::memcpy(target, source, bytes);
  }

  void synchronise() override {}

  void multiply(ConstView a, ConstView b, const Product& product, View c) override {
    check_multiply(a, b, product, c);
    multiply_into(a, b, product, c);
  }

  std::unique_ptr<Coder> prepare(ConstView dictionary, const CodingOptions& options) override {
    check_dictionary("code", dictionary);
    return cpu::prepare(dictionary, options, regions_);
  }

  void quantise(ConstView signals, ConstView centres, float sigma, View codes) override {
    check_coding("quantise", signals, centres, codes);
    cpu::quantise(signals, centres, sigma, codes);
  }

  void count_pairs(ConstView points, View statistics) override {
    check_count_pairs(points, statistics);
    cpu::count_pairs(points, statistics);
  }

  void pool(ConstView codes, const Segments& segments, Activation activation, View sums) override {
    check_pool(codes, segments, sums);
    cpu::pool(codes, segments, activation, sums);
  }

  void back_propagate(const Forward& forward, ConstView sum_slopes, View gradient,
                      View signal_slopes) override {
    check_back_propagate(forward, sum_slopes, gradient, signal_slopes);
    cpu::back_propagate(forward, sum_slopes, regions_, gradient, signal_slopes);
  }

  void normalise(View rows, View norms) override {
    check_normalise(rows, norms);
    cpu::normalise(rows, norms);
  }

  void normalise_adjoint(ConstView rows, ConstView norms, View slopes) override {
    check_normalise_adjoint(rows, norms, slopes);
    cpu::normalise_adjoint(rows, norms, slopes);
  }

  void unroll(ConstView signals, const Network& network, View codes) override {
    check_unroll(signals, network, codes);
    cpu::unroll(signals, network, codes);
  }

  void unroll_adjoint(const UnrolledForward& forward, ConstView sum_slopes,
                      View gradient) override {
    check_unroll_adjoint(forward, sum_slopes, gradient);
    cpu::unroll_adjoint(forward, sum_slopes, gradient);
  }

  void descend(ConstView gradient, float rate, const AdamState* adam, View dictionary) override {
    check_descend(gradient, adam, dictionary);
    cpu::descend(gradient, rate, adam, dictionary);
  }

  void solve_positive_definite(View matrix, View right) override {
    check_solve_positive_definite(matrix, right);
    solve_in_place(matrix, right);
  }

  void pack(ConstView values, BitView bits) override {
    check_bits("pack", bits, values);
    cpu::pack(values, bits);
  }

  void unpack(ConstBitView bits, View values) override {
    check_bits("unpack", bits, values);
    cpu::unpack(bits, values);
  }

  void assign_bits(const Assignment& problem, BitView bits, View changes) override {
    check_assign_bits(problem, bits, changes);
    cpu::assign_bits(problem, bits, changes);
  }

  void rank_by_hamming(ByteView queries, ByteView codes, const RankedCodes& nearest) override {
    check_ranking("rank_by_hamming", queries, codes.cols, codes, nearest);
    if (nearest.rows.size() > 0) cpu::rank_by_hamming(queries, codes, nearest);
  }

  void rank_by_weights(const WeightedQueries& queries, ByteView codes,
                       const RankedCodes& nearest) override {
    check_ranking("rank_by_weights", queries.weights, 8 * codes.cols + 1, codes, nearest);
    if (nearest.rows.size() > 0) cpu::rank_by_weights(queries, codes, nearest);
  }

  void draw_rows(ConstView rows, const float* points, View drawn) override {
    check_draw_rows(rows, drawn);
    cpu::draw_rows(rows, points, drawn);
  }

 private:
  MemoryPool pool_;
  cpu::RegionTable regions_;
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend() {
  return std::make_unique<CpuBackend>();
}

std::string cpu_instruction_set() {
  return cpu::simd().instruction_set;
}

}  // namespace taskdict
