// The code is piecewise affine in the signal. All signals whose codes have the support Λ with the
// signs s form a region, in which z_Λ = G_ΛΛ⁻¹ (D_Λ x − λs). A few thousand regions hold all the
// descriptors of a collection of shapes, so each is worked out once and kept in a table.
#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "backend/cpu/gram.hpp"

namespace taskdict::cpu {

constexpr Index most_tabulated_atoms = 128;
constexpr int largest_tabulated_support = 16;

/// Λ and s, as a bit for each atom.
struct SignedSupport {
  using Bits = std::array<std::uint64_t, most_tabulated_atoms / 64>;
  Bits used{};
  Bits negative{};

  void add(int atom, bool is_negative) {
    used[atom / 64] |= std::uint64_t{1} << atom % 64;
    negative[atom / 64] |= static_cast<std::uint64_t>(is_negative) << atom % 64;
  }
  void drop(int atom) {
    used[atom / 64] &= ~(std::uint64_t{1} << atom % 64);
    negative[atom / 64] &= used[atom / 64];
  }
  bool is_negative(int atom) const { return (negative[atom / 64] >> atom % 64 & 1) != 0; }
  bool operator==(const SignedSupport& other) const {
    return ((used[0] ^ other.used[0]) | (used[1] ^ other.used[1]) |
            (negative[0] ^ other.negative[0]) | (negative[1] ^ other.negative[1])) == 0;
  }
};

/// Calls visit(atom) for each bit, in ascending order.
template <class Visit>
[[gnu::always_inline]] inline void for_each_atom(const SignedSupport::Bits& atoms,
                                                 const Visit& visit) {
  for (const int word : {0, 1}) {
    for (std::uint64_t left = atoms[word]; left != 0; left &= left - 1)
      visit(64 * word + std::countr_zero(left));
  }
}

/// The head of a region. Its matrix follows it in memory, as rows of `width` doubles.
struct alignas(64) Region {
  SignedSupport support;
  /// Λ, ascending, and then other atoms as padding, whose columns in the matrix are zero.
  std::array<std::uint8_t, largest_tabulated_support> atoms;
  std::uint16_t negative;  ///< A bit for each position in `atoms`.
  std::uint8_t size;       ///< |Λ|
  /// |Λ| rounded up to 4, 8, 12 or 16. It is 0 if there is no such number up to v, or if G_ΛΛ
  /// is nearly singular.
  std::uint8_t width;

  double* matrix() { return reinterpret_cast<double*>(this + 1); }
  const double* matrix() const { return reinterpret_cast<const double*>(this + 1); }

  /// The room that a region with this many doubles takes, in heads.
  static constexpr Index room(Index doubles) { return 1 + (doubles + 7) / 8; }
};

/// The regions of one dictionary that have been met so far, shared by all threads without a lock. A
/// region depends on its support alone, so the table's history never shows in a result.
class RegionTable {
 public:
  RegionTable();

  /// Forgets the regions, but keeps their memory, which took time to touch.
  void clear();

  /// Where the search for a support starts.
  static std::uint32_t first_slot(const SignedSupport& support) {
    constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15U;
    const std::uint64_t folded =
        support.used[0] + 3 * support.negative[0] + 5 * support.used[1] + 9 * support.negative[1];
    return ((folded ^ folded >> 32) * golden_ratio) >> (64 - slot_bits);
  }

  /// The region in a slot, or for a free one a head that equals no support.
  const Region* at(std::uint32_t slot) const {
    return &store_[slots_[slot].load(std::memory_order_acquire)];
  }

  /// Null if it is not in the table.
  const Region* find(const SignedSupport& support) const;

  /// Keeps a copy of a region that takes this much room, unless the table is full.
  void insert(const Region& region, Index room);

 private:
  static constexpr int slot_bits = 14;
  static constexpr std::size_t slot_count = 1 << slot_bits;
  static constexpr Index capacity = (16 << 20) / sizeof(Region);

  std::vector<std::atomic<std::uint32_t>> slots_;  // Places in the store; 0 is a free slot.
  Untouched<Region> store_;
  alignas(64) std::atomic<Index> filled_ = 1;
  std::atomic<Index> count_ = 0;
};

/// Whether these codes have small supports that recur, so that a table pays. Judges from a sample.
bool supports_recur(ConstView codes);

/// Exact codes by stepping from region to region.
///
/// A signal tries the code that its region's map gives. If a sign is wrong, that atom leaves the
/// support; otherwise the atom whose slope is furthest beyond λ joins it; and if there is none, the
/// code meets the optimality conditions. The code is computed in float64. The slopes only need to
/// be told from λ, so they are computed in float32, with a bound on their error.
///
/// The steps need not lower the objective, so a signal gets only so many. The result lists the rows
/// that are left for ActiveSet, whose codes then hold a guess.
///
/// `guesses` has a support for each row, or is empty for a start from those of `codes`.
std::vector<Index> code_by_pivoting(ConstView signals, const Gram& gram,
                                    const CodingOptions& options, RegionTable& table,
                                    std::span<const SignedSupport> guesses, View codes);

std::vector<SignedSupport> supports_of(ConstView codes);

}  // namespace taskdict::cpu
