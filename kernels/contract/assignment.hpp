// Binary codes, and the problem that assigns them.
#pragma once

#include <cstdint>

#include "contract/matrix_view.hpp"

namespace taskdict {

/// A code of K bits fills `words_for(K)` words. Bit k is bit k % 64 of word k / 64, and the bits
/// past K are 0.
using Word = std::uint64_t;
using BitView = MatrixSpan<Word>;
using ConstBitView = MatrixView<Word>;

constexpr Index words_for(Index bits) {
  return (bits + 63) / 64;
}

/// weight · max(0, 1 + max_{c ≠ y} s_c − s_y), for the scores s = Wᵀz of a sample of class y.
struct HingeTerm {
  float weight = 0;             ///< γ ≥ 0. At 0 the term is absent, and the rest is not read.
  ConstView classifier;         ///< W: K × C, with C ≥ 2.
  const int* labels = nullptr;  ///< y, one a sample.
  View scores;                  ///< n × C: ZW for the codes as they start. Overwritten.
};

/// What related samples, frozen as they are, charge for each bit that is set. A sample of group g
/// pays costs(g, k) + own[g] for bit k if that bit started as 1, and costs(g, k) − own[g] if as 0:
/// `own` takes the sample's pull on itself out of its group's sums.
struct RelatednessTerm {
  ConstView costs;              ///< G × K. With no rows the term is absent.
  const float* own = nullptr;   ///< One a group.
  const int* groups = nullptr;  ///< g, one a sample.
};

/// For each of n samples, lower zᵀHz − 2cᵀz + hinge + relatedness over z in {0, 1}ᴷ.
struct Assignment {
  /// Bit k flips only if that lowers the sum by more than this times Hₖₖ, or rounding could cycle.
  static constexpr float least_gain = 1e-4F;
  static constexpr int most_sweeps = 100;

  ConstView gram;  ///< H: K × K and symmetric.
  View slopes;     ///< n × K: c − Hz for the codes as they start. Overwritten.
  HingeTerm hinge;
  RelatednessTerm relatedness;
};

}  // namespace taskdict
