// The answer is unique, so the work can be cut to suit the number of threads.
#include "search/hamming.hpp"

#include <fmt/core.h>

#include "core/parallel.hpp"
#include "search/scans.hpp"

namespace taskdict {
namespace {

constexpr Index most_group_queries = 256;  // They share one pass over the collection.
constexpr Index least_part_rows = 4096;

// Each part fills shortlists of its own, so there are only as many as keep all threads busy.
Index count_parts(Index groups, Index rows) {
  const Index threads = thread_count();
  if (groups >= 4 * threads) return 1;
  return std::clamp<Index>(rows / least_part_rows, 1, threads / std::gcd(groups, threads));
}

// Piece i of `pieces` that are about equal.
ConstBitView piece(ConstBitView all, Index i, Index pieces) {
  const Index first = i * all.rows / pieces;
  return all.slice(first, (i + 1) * all.rows / pieces - first);
}

}  // namespace

NearestCodes nearest_codes(ConstBitView queries, ConstBitView codes, Index count) {
  if (count < 0 || queries.cols != codes.cols) {
    throw std::invalid_argument(
        fmt::format("nearest_codes: asked for {} codes of {} words, near queries of {} words",
                    count, codes.cols, queries.cols));
  }
  count = std::min(count, codes.rows);
  NearestCodes nearest{{queries.rows, count}, {queries.rows, count}};
  if (nearest.rows.size() == 0) return nearest;

  const Index groups = block_count(queries.rows, most_group_queries);
  const Index parts = count_parts(groups, codes.rows);
  std::vector shortlists(parts, std::vector(queries.rows, search::Shortlist(count)));
  parallel_for(groups * parts, [&](Index task) {
    const Index group = task / parts;
    const Index part = task % parts;
    search::scan(piece(queries, group, groups), piece(codes, part, parts),
                 part * codes.rows / parts, &shortlists[part][group * queries.rows / groups]);
  });

  parallel_for(queries.rows, [&](Index q) {
    std::vector<search::Match> matches;
    for (const auto& part : shortlists) {
      matches.insert(matches.end(), part[q].matches().begin(), part[q].matches().end());
    }
    std::ranges::sort(matches);
    for (Index j = 0; j < count; ++j) {
      nearest.rows(q, j) = matches[j].row;
      nearest.distances(q, j) = matches[j].distance;
    }
  });
  return nearest;
}

}  // namespace taskdict
