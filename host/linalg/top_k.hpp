// The nearest rows of a collection, by any scan, on all threads.
#pragma once

#include <limits>

#include "core/parallel.hpp"
#include "taskdict/matrix.hpp"

namespace taskdict {

/// Both are queries × count, nearest first. Of equally near rows, the lower comes first.
template <class Distance>
struct Neighbours {
  Matrix<Index> rows;  ///< In the collection.
  Matrix<Distance> distances;
};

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

/// Fills row `query` of `nearest` with the best of `matches`.
template <class Distance>
void keep_best(std::vector<RowDistance<Distance>> matches, Index query,
               Neighbours<Distance>& nearest) {
  std::ranges::sort(matches);
  for (Index j = 0; j < nearest.rows.cols(); ++j) {
    nearest.rows(query, j) = matches[j].row;
    nearest.distances(query, j) = matches[j].distance;
  }
}

/// scan(queries, rows, first_row, tops) offers some rows to the top-k lists of some queries. The
/// answer is unique, so the work can be cut to suit the number of threads.
template <class Distance, class Queries, class Rows, class Scan>
Neighbours<Distance> scan_in_parts(Queries queries, Rows collection, Index count,
                                   const Scan& scan) {
  constexpr Index most_group_queries = 256;  // They share one pass over the collection.
  constexpr Index least_part_rows = 4096;
  count = std::min(count, collection.rows);
  Neighbours<Distance> nearest{{queries.rows, count}, {queries.rows, count}};
  if (nearest.rows.size() == 0) return nearest;

  // Each part fills top-k lists of its own, so there are only as many as keep all threads busy.
  const Index threads = thread_count();
  const Index groups = block_count(queries.rows, most_group_queries);
  const Index most_parts = groups >= 4 * threads ? 1 : threads / std::gcd(groups, threads);
  const Index parts = std::clamp<Index>(collection.rows / least_part_rows, 1, most_parts);
  const auto piece = [](auto all, Index i, Index pieces) {
    const Index first = i * all.rows / pieces;
    return all.slice(first, (i + 1) * all.rows / pieces - first);
  };
  std::vector tops(parts, std::vector(queries.rows, TopK<Distance>(count)));
  parallel_for(groups * parts, [&](Index task) {
    const Index group = task / parts;
    const Index part = task % parts;
    scan(piece(queries, group, groups), piece(collection, part, parts),
         part * collection.rows / parts, &tops[part][group * queries.rows / groups]);
  });

  parallel_for(queries.rows, [&](Index q) {
    std::vector<RowDistance<Distance>> matches;
    for (const auto& part : tops) {
      matches.insert(matches.end(), part[q].matches().begin(), part[q].matches().end());
    }
    keep_best(std::move(matches), q, nearest);
  });
  return nearest;
}

}  // namespace taskdict
