// The inner loops of a search, compiled for each instruction set, and the top-k list that they
// fill.
#pragma once

#include <algorithm>
#include <limits>
#include <vector>

#include "contract/assignment.hpp"
#include "contract/matrix_view.hpp"
#include "search/metric.hpp"

namespace taskdict::search {

template <class Distance>
struct RowDistance {
  Distance distance;
  Index row;

  auto operator<=>(const RowDistance&) const = default;
};

/// Holds the best `count` ≥ 1 of the matches that it is given, in rising order of their rows. It
/// lets as many again pile up before it selects, which costs less than a heap.
template <class Distance>
class TopK {
 public:
  explicit TopK(Index count) : count_(count) {}

  /// Only a row that is nearer than this can be among the best.
  Distance bound() const { return bound_; }

  // Rare, and so kept out of the scans' loops.
  [[gnu::noinline]] void add(Distance distance, Index row) {
    matches_.push_back({distance, row});
    if (std::ssize(matches_) == 2 * count_) select();
  }

  /// The best and perhaps some others, in no order.
  const std::vector<RowDistance<Distance>>& matches() const { return matches_; }

 private:
  void select() {
    std::ranges::nth_element(matches_, matches_.begin() + count_ - 1);
    matches_.resize(count_);
    bound_ = matches_.back().distance;
  }

  Index count_;
  Distance bound_ = std::numeric_limits<Distance>::max();
  std::vector<RowDistance<Distance>> matches_;
};

/// Offers each code to each query's top-k list, under row numbers that start at `first_row`.
void scan(ConstBitView queries, ConstBitView codes, Index first_row, TopK<int>* tops);

/// From the query to each of the vectors, summed in float32 and in any order. Under Hamming's
/// metric they are 0, which rules no vector out.
void rough_distances(const float* query, ConstView vectors, Metric metric, float* distances);

}  // namespace taskdict::search
