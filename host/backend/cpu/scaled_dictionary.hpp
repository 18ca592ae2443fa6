// The working-set solver takes each problem in units in which float32 neither overflows nor favours
// an atom. With nⱼ = √(‖dⱼ‖² + λ₂), the atoms are uⱼ = dⱼ / nⱼ, the signal is x / ‖x‖ and the code
// is wⱼ = nⱼ zⱼ / ‖x‖. The Gram matrix G, ridge included, then has a unit diagonal, and atom j has
// the threshold tⱼ = λ / (nⱼ ‖x‖) in place of λ.
#pragma once

#include <cstdint>
#include <span>

#include "backend/cpu/memory.hpp"
#include "contract/matrix_view.hpp"

namespace taskdict::cpu {

constexpr Index round_up(Index size, Index step) {
  return (size + step - 1) / step * step;
}

/// Two neighbouring entries of a vector of at most unit norm, each times `full_scale` in 16 bits.
using EntryPair = std::int32_t;
constexpr float full_scale = 32767;

/// Writes ⌈size / 2⌉ pairs for scale · entries, which are padded with zeros.
template <class T>
void round_to_pairs(const T* entries, Index size, T scale, EntryPair* pairs, Index step = 1) {
  // Shifted so that truncation rounds to the nearest.
  const auto rounded = [factor = scale * full_scale](T entry) {
    return static_cast<std::uint32_t>(static_cast<int>(entry * factor + T{32768.5}) - 32768);
  };
  for (Index j = 0; j < (size + 1) / 2; ++j) {
    pairs[j * step] = static_cast<EntryPair>((rounded(entries[2 * j]) & 0xFFFF) |
                                             rounded(entries[2 * j + 1]) << 16);
  }
}

class ScaledDictionary {
 public:
  /// Atoms in a panel, in which each entry of them all lies in one cache line.
  static constexpr Index panel = 16;
  /// Products take their left factor in groups of so many rows.
  static constexpr Index row_group = 6;

  /// Whether G is worth its memory: its rows must come from the cache sooner than a product with
  /// all atoms is computed.
  static bool suits_gram(Index atoms, Index dimension);

  ScaledDictionary(ConstView dictionary, double lambda2, bool with_gram);

  Index atoms() const { return atoms_; }
  Index dimension() const { return dimension_; }
  /// The length of an array with an entry for each atom, and of one with the entries of a signal.
  Index width() const { return round_up(atoms_, 2 * panel); }
  Index stride() const { return round_up(dimension_, 16); }

  /// uⱼ = factor(j) · atom(j). The row is dⱼ times a power of two, and so is not rounded.
  const float* atom(Index j) const { return &rows_[j * stride()]; }
  double factor(Index j) const { return factors_[j]; }
  /// nⱼ, and their largest.
  double length(Index j) const { return lengths_[j]; }
  double longest() const { return longest_; }
  /// That largest over each nⱼ, to which the thresholds are proportional.
  const float* shortness() const { return shortness_.data(); }

  bool has_gram() const { return has_gram_; }
  const float* gram(Index j) const { return &gram_[j * width()]; }

  /// With G: out = rows · Uᵀ, for a multiple of `row_group` rows that lie `stride()` apart.
  void correlate(const float* rows, Index count, float* out) const;
  /// Without G: the same for rounded rows, which lie `stride() / 2` pairs apart, times
  /// `full_scale`². Each entry is within `rounding_error()` · `full_scale`² of the exact one.
  void correlate(const EntryPair* rows, Index count, float* out) const;
  double rounding_error() const;

 private:
  void scale_atom(Index j, const float* entries, double lambda2);
  void fill_gram();

  Index atoms_;
  Index dimension_;
  bool has_gram_;
  double longest_ = 0;
  std::vector<double> lengths_;
  std::vector<double> factors_;
  AlignedFloats shortness_;
  Untouched<float> rows_;
  Untouched<float> panels_;
  Untouched<EntryPair> rounded_panels_;
  Untouched<float> gram_;
};

}  // namespace taskdict::cpu
