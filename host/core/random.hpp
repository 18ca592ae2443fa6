#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "contract/matrix_view.hpp"

namespace taskdict {

/// SplitMix64 with distributions of its own, because those of <random> differ between standard
/// libraries and a seed must mean the same everywhere.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  /// An independent generator for one purpose. This one does not advance, so a stage of a run draws
  /// the same numbers whichever other stages ran before it.
  Random fork(std::string_view purpose, Index number = 0) const;

  std::uint64_t bits();
  /// In [0, 1).
  double uniform();
  double uniform(double low, double high) { return low + (high - low) * uniform(); }
  double normal();
  /// In 0 … bound − 1.
  Index below(Index bound);
  /// An index with probability in proportion to its weight; any index if all weights are 0.
  Index weighted(std::span<const double> weights);

  template <class T>
  void shuffle(std::vector<T>& items) {
    for (Index i = std::ssize(items) - 1; i > 0; --i) std::swap(items[i], items[below(i + 1)]);
  }

 private:
  std::uint64_t state_;
};

}  // namespace taskdict
