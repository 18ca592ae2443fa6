#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cpu/updated_system.hpp"

namespace taskdict::cpu {

/// Whether these codes have small supports that recur, as those of a shape's descriptors do: a few
/// thousand supports then serve hundreds of thousands of signals. Judges from a sample.
bool supports_recur(ConstView codes);

/// The same operations as UpdatedSystem, from a table with the inverse of each support met so far.
/// An inverse depends on its support alone, so the table's history never shows in a result.
class TabulatedSystem {
 public:
  explicit TabulatedSystem(const Gram& gram);

  std::span<const int> support() const { return {support_.data(), size_}; }

  /// `support` is ascending, and so it stays.
  void assign(std::span<const int> support) {
    size_ = support.size();
    std::ranges::copy(support, support_.data());
  }

  void add(int atom) {
    std::size_t i = size_++;
    for (; i > 0 && support_[i - 1] > atom; --i) support_[i] = support_[i - 1];
    support_[i] = atom;
  }

  void drop(Index position) {
    --size_;
    for (std::size_t i = position; i < size_; ++i) support_[i] = support_[i + 1];
  }

  void solve(const double* right, double* solution);

 private:
  /// A support of up to 12 atoms out of 1,023: ten bits for each atom's number plus one.
  struct Key {
    std::uint64_t high = 0;
    std::uint64_t low = 0;
    bool operator==(const Key&) const = default;
  };
  struct Slot {
    Key key;
    Index offset = 0;  // Into inverses_.
  };

  const double* find_inverse(Key key);
  Slot& probe(Key key);
  void make_room();

  const Simd& simd_ = simd();
  std::vector<int> support_;
  std::size_t size_ = 0;
  UpdatedSystem direct_;
  std::vector<Slot> slots_;  // Open addressing; the empty support marks a free slot.
  Index filled_ = 0;
  AlignedDoubles inverses_;
};

}  // namespace taskdict::cpu
