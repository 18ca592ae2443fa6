#pragma once

#include <algorithm>
#include <limits>
#include <vector>

#include "contract/matrix_view.hpp"

namespace taskdict::search {

template <class Distance>
struct Match {
  Distance distance;
  Index row;

  auto operator<=>(const Match&) const = default;
};

/// Holds the best `count` ≥ 1 of the matches that it is given, in rising order of their rows. It
/// lets as many again pile up before it selects, which costs less than a heap.
template <class Distance>
class Shortlist {
 public:
  explicit Shortlist(Index count) : count_(count) {}

  /// Only a row that is nearer than this can be among the best.
  Distance bound() const { return bound_; }

  // Rare, and so kept out of the scans' loops.
  [[gnu::noinline]] void add(Distance distance, Index row) {
    matches_.push_back({distance, row});
    if (std::ssize(matches_) == 2 * count_) select();
  }

  /// The best and perhaps some others, in no order.
  const std::vector<Match<Distance>>& matches() const { return matches_; }

 private:
  void select() {
    std::ranges::nth_element(matches_, matches_.begin() + count_ - 1);
    matches_.resize(count_);
    bound_ = matches_.back().distance;
  }

  Index count_;
  Distance bound_ = std::numeric_limits<Distance>::max();
  std::vector<Match<Distance>> matches_;
};

}  // namespace taskdict::search
