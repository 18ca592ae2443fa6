#pragma once

#include <algorithm>
#include <limits>
#include <vector>

#include "contract/matrix_view.hpp"

namespace taskdict::search {

struct Match {
  int distance;
  Index row;

  auto operator<=>(const Match&) const = default;
};

/// Holds the best `count` ≥ 1 of the matches that it is given, in rising order of their rows. It
/// lets as many again pile up before it selects, which costs less than a heap.
class Shortlist {
 public:
  explicit Shortlist(Index count) : count_(count) {}

  /// Only a code that is nearer than this can be among the best.
  int bound() const { return bound_; }

  // Rare, and so kept out of the scans' loops.
  [[gnu::noinline]] void add(int distance, Index row) {
    matches_.push_back({distance, row});
    if (std::ssize(matches_) == 2 * count_) select();
  }

  /// The best and perhaps some others, in no order.
  const std::vector<Match>& matches() const { return matches_; }

 private:
  void select() {
    std::ranges::nth_element(matches_, matches_.begin() + count_ - 1);
    matches_.resize(count_);
    bound_ = matches_.back().distance;
  }

  Index count_;
  int bound_ = std::numeric_limits<int>::max();
  std::vector<Match> matches_;
};

}  // namespace taskdict::search
