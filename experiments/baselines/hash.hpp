#pragma once

#include "core/bits.hpp"
#include "core/random.hpp"

namespace taskdict {

/// The form of every binary baseline. Bit k of a centred sample x is set where wₖ · x > 0 or, with
/// waves, where cos(wₖ · x + phase) + level > 0.
struct Hash {
  struct Wave {
    double phase = 0;
    double level = 0;
  };

  Matrix<float> directions;  ///< K × D
  std::vector<Wave> waves;   ///< None, or one a bit.
  /// If it was fitted to labels: each training sample's code from a regression without that sample.
  Bits left_out = {};
};

Bits hash_samples(const Hash& hash, const Matrix<float>& samples);

/// Independent normal entries of this standard deviation.
Matrix<float> normal_matrix(Index rows, Index cols, double deviation, Random& random);

/// At most `most` of the numbers below `count`, drawn at random, ascending.
std::vector<Index> some_of(Index count, Index most, Random random);

}  // namespace taskdict
