#include "search/nearest.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/parallel.hpp"
#include "search/scans.hpp"

namespace taskdict {
namespace {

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
                  TopK<double>* tops) {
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

Neighbours<double> nearest_vectors(ConstView queries, ConstView vectors, Metric metric,
                                   Index count) {
  if (count < 0 || queries.cols != vectors.cols) {
    throw std::invalid_argument(
        fmt::format("search: asked for {} rows of width {}, near queries of width {}", count,
                    vectors.cols, queries.cols));
  }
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
    std::vector<RowDistance<double>> matches;
    for (const Index i : std::span(candidates.row(q), candidates.cols)) {
      matches.push_back({exact_distance(queries.row(q), vectors.row(i), vectors.cols, metric), i});
    }
    keep_best(std::move(matches), q, nearest);
  });
  return nearest;
}

}  // namespace taskdict
