#include "search/nearest.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/parallel.hpp"
#include "search/scans.hpp"

namespace taskdict {
namespace {

// Shares a search among threads. The answer is unique, so the work can be cut to suit their number.

constexpr Index most_group_queries = 256;  // They share one pass over the collection.
constexpr Index least_part_rows = 4096;

/// Each part fills top-k lists of its own, so there are only as many as keep all threads busy.
Index count_parts(Index groups, Index rows) {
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
void keep_best(std::vector<search::RowDistance<Distance>> matches, Index query,
               Neighbours<Distance>& nearest) {
  std::ranges::sort(matches);
  for (Index j = 0; j < nearest.rows.cols(); ++j) {
    nearest.rows(query, j) = matches[j].row;
    nearest.distances(query, j) = matches[j].distance;
  }
}

/// scan(queries, rows, first_row, tops) offers some rows to the top-k lists of some queries.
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
  std::vector tops(parts, std::vector(queries.rows, search::TopK<Distance>(count)));
  parallel_for(groups * parts, [&](Index task) {
    const Index group = task / parts;
    const Index part = task % parts;
    scan(piece(queries, group, groups), piece(collection, part, parts),
         part * collection.rows / parts, &tops[part][group * queries.rows / groups]);
  });

  parallel_for(queries.rows, [&](Index q) {
    std::vector<search::RowDistance<Distance>> matches;
    for (const auto& part : tops) {
      matches.insert(matches.end(), part[q].matches().begin(), part[q].matches().end());
    }
    keep_best(std::move(matches), q, nearest);
  });
  return nearest;
}

// Distances in float32 rule out nearly all vectors, with room for their rounding. The rest are
// measured in float64, so the answer does not depend on the instruction set.

constexpr Index block_entries = 8192;  // Stay in the cache for all queries.

double exact_distance(const float* a, const float* b, Index length, Metric metric) {
  return distance(std::vector<double>(a, a + length), std::vector<double>(b, b + length), metric);
}

// The most that float32 makes of a distance of `length` terms, short of overflow.
double rounded_up(double distance, Index length) {
  return distance * (1 + 0x1p-22 * static_cast<double>(length + 4)) + 1e-18;
}

void scan_vectors(ConstView queries, ConstView vectors, Metric metric, Index first_row,
                  search::TopK<double>* tops) {
  const Index length = vectors.cols;
  const Index block_rows = block_count(block_entries, std::max<Index>(length, 1));
  std::vector<float> rough(block_rows);
  for (Index first = 0; first < vectors.rows; first += block_rows) {
    const ConstView block = vectors.slice(first, std::min(block_rows, vectors.rows - first));
    for (Index q = 0; q < queries.rows; ++q) {
      search::rough_distances(queries.row(q), block, metric, rough.data());
      double limit = rounded_up(tops[q].bound(), length);
      for (Index i = 0; i < block.rows; ++i) {
        if (rough[i] > limit && std::isfinite(rough[i])) continue;
        const double exact = exact_distance(queries.row(q), block.row(i), length, metric);
        if (exact < tops[q].bound()) tops[q].add(exact, first_row + first + i);
        limit = rounded_up(tops[q].bound(), length);
      }
    }
  }
}

}  // namespace

NearestCodes nearest_codes(ConstBitView queries, ConstBitView codes, Index count) {
  return scan_in_parts<int>(queries, codes, count, search::scan);
}

Neighbours<double> nearest_vectors(ConstView queries, ConstView vectors, Metric metric,
                                   Index count) {
  return scan_in_parts<double>(
      queries, vectors, count,
      [metric](ConstView some, ConstView part, Index first_row, auto* tops) {
        scan_vectors(some, part, metric, first_row, tops);
      });
}

Neighbours<double> rerank(ConstView queries, ConstView vectors, MatrixView<Index> candidates,
                          Metric metric, Index count) {
  count = std::min(count, candidates.cols);
  Neighbours<double> nearest{{queries.rows, count}, {queries.rows, count}};
  parallel_for(queries.rows, [&](Index q) {
    std::vector<search::RowDistance<double>> matches;
    for (const Index i : std::span(candidates.row(q), candidates.cols)) {
      matches.push_back({exact_distance(queries.row(q), vectors.row(i), vectors.cols, metric), i});
    }
    keep_best(std::move(matches), q, nearest);
  });
  return nearest;
}

}  // namespace taskdict
