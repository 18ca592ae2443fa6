// Exhaustive search among binary codes.
#pragma once

#include <cstdint>

#include "contract/matrix_view.hpp"

namespace taskdict {

/// Codes as an index stores them, at any alignment: bit k is bit k % 8 of byte k / 8.
using ByteView = MatrixView<std::uint8_t>;

/// The distance of code z in row i from a query is scales[i] · float(w₈ᵦ + Σₖ wₖzₖ), for codes of b
/// bytes. The sum is of integers, so every back end gives the same distances.
struct WeightedQueries {
  static constexpr int most_total = 1 << 30;  ///< Of a query's |w|.

  MatrixView<int> weights;        ///< Queries × (8b + 1).
  const float* scales = nullptr;  ///< One a code, and at least 0. No distance may overflow.
};

/// Both are queries × count, nearest first. Of equally near codes, the lower row comes first.
struct RankedCodes {
  MatrixSpan<Index> rows;
  View distances;
};

}  // namespace taskdict
