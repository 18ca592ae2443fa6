#pragma once

#include "contract/options.hpp"

namespace taskdict {

/// Unrolled ISTA with free weights (LISTA, Gregor and LeCun 2010). From a signal x of q entries:
///
///   z₁ = shrink(xW, θ₁),   zₗ = shrink(xW + zₗ₋₁Sₗ, θₗ),   and the code is z_L.
///
/// Entry by entry, shrink(a, θ) = max(0, a − θ) − max(0, −a − θ), or only the first term if the
/// codes are non-negative. θ may have either sign. The slope of max(0, ·) at 0 is 0.
struct Network {
  /// v columns. Its rows are the q of W, then θ₁ … θ_L, then the v of each of S₂ … S_L.
  ConstView weights;
  Index layers = 1;  ///< L ≥ 1
  bool nonnegative = false;

  static constexpr Index rows_for(Index q, Index v, Index layers) {
    return q + layers + (layers - 1) * v;
  }
  constexpr Index atoms() const { return weights.cols; }
  constexpr Index dimension() const { return weights.rows - rows_for(0, atoms(), layers); }
  /// The row of θ, and the first row of S, for the layer l + 1.
  constexpr Index threshold_row(Index l) const { return dimension() + l; }
  constexpr Index lateral_row(Index l) const { return dimension() + layers + (l - 1) * atoms(); }
};

/// The arguments of `unroll` and `pool` for one batch.
struct UnrolledForward {
  ConstView signals;
  Network network;
  Segments segments;
  Activation activation = Activation::identity;
};

}  // namespace taskdict
