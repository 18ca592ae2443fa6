#pragma once

#include <algorithm>

#include "backend/cpu/memory.hpp"
#include "contract/network.hpp"
#include "core/parallel.hpp"

namespace taskdict::cpu {

/// Aligned rows, which start as zeros.
class Panel {
 public:
  Panel(Index rows, Index cols) : rows_(rows), cols_(cols), values_(rows * cols) {}

  View view() { return {values_.data(), rows_, cols_}; }
  ConstView view() const { return {values_.data(), rows_, cols_}; }

 private:
  Index rows_;
  Index cols_;
  AlignedFloats values_;
};

/// A network with more entries in a signal and more atoms, up to multiples of given steps. The new
/// weights are zeros, so the new entries of a code are too.
class PaddedNetwork {
 public:
  PaddedNetwork(const Network& original, Index dimension_step, Index atom_step)
      : original_(original),
        weights_(Network::rows_for(round_up(original.dimension(), dimension_step),
                                   round_up(original.atoms(), atom_step), original.layers),
                 round_up(original.atoms(), atom_step)) {
    for (Index row = 0; row < original.weights.rows; ++row) {
      std::copy_n(original.weights.row(row), original.atoms(), weights_.view().row(place_of(row)));
    }
  }

  Network network() const { return {weights_.view(), original_.layers, original_.nonnegative}; }

  /// Where a row of the original weights lies.
  Index place_of(Index row) const {
    if (row < original_.dimension()) return row;
    const Index lateral = row - original_.lateral_row(1);
    if (lateral < 0) return network().threshold_row(row - original_.dimension());
    return network().lateral_row(1 + lateral / original_.atoms()) + lateral % original_.atoms();
  }

 private:
  static Index round_up(Index size, Index step) { return block_count(size, step) * step; }

  Network original_;
  Panel weights_;
};

}  // namespace taskdict::cpu
