// Shares a search among threads. The answer is unique, so the work can be cut to suit their number.
#pragma once

#include <fmt/core.h>

#include "core/parallel.hpp"
#include "search/neighbours.hpp"
#include "search/shortlist.hpp"

namespace taskdict::search {

constexpr Index most_group_queries = 256;  // They share one pass over the collection.
constexpr Index least_part_rows = 4096;

/// Each part fills shortlists of its own, so there are only as many as keep all threads busy.
inline Index count_parts(Index groups, Index rows) {
  const Index threads = thread_count();
  if (groups >= 4 * threads) return 1;
  return std::clamp<Index>(rows / least_part_rows, 1, threads / std::gcd(groups, threads));
}

/// Piece i of `pieces` that are about equal.
template <class Rows>
Rows piece(Rows all, Index i, Index pieces) {
  const Index first = i * all.rows / pieces;
  return all.slice(first, (i + 1) * all.rows / pieces - first);
}

/// Fills row `query` of `nearest` with the best of `matches`.
template <class Distance>
void keep_best(std::vector<Match<Distance>> matches, Index query, Neighbours<Distance>& nearest) {
  std::ranges::sort(matches);
  for (Index j = 0; j < nearest.rows.cols(); ++j) {
    nearest.rows(query, j) = matches[j].row;
    nearest.distances(query, j) = matches[j].distance;
  }
}

/// scan(queries, rows, first_row, shortlists) offers some rows to the shortlists of some queries.
template <class Distance, class Rows, class Scan>
Neighbours<Distance> scan_in_parts(Rows queries, Rows collection, Index count, const Scan& scan) {
  if (count < 0 || queries.cols != collection.cols) {
    throw std::invalid_argument(
        fmt::format("search: asked for {} rows of width {}, near queries of width {}", count,
                    collection.cols, queries.cols));
  }
  count = std::min(count, collection.rows);
  Neighbours<Distance> nearest{{queries.rows, count}, {queries.rows, count}};
  if (nearest.rows.size() == 0) return nearest;

  const Index groups = block_count(queries.rows, most_group_queries);
  const Index parts = count_parts(groups, collection.rows);
  std::vector shortlists(parts, std::vector(queries.rows, Shortlist<Distance>(count)));
  parallel_for(groups * parts, [&](Index task) {
    const Index group = task / parts;
    const Index part = task % parts;
    scan(piece(queries, group, groups), piece(collection, part, parts),
         part * collection.rows / parts, &shortlists[part][group * queries.rows / groups]);
  });

  parallel_for(queries.rows, [&](Index q) {
    std::vector<Match<Distance>> matches;
    for (const auto& part : shortlists) {
      matches.insert(matches.end(), part[q].matches().begin(), part[q].matches().end());
    }
    keep_best(std::move(matches), q, nearest);
  });
  return nearest;
}

}  // namespace taskdict::search
