#include <cstdint>

#include "launch.cuh"
#include "operations.hpp"
#include "rank_codes.cuh"

namespace taskdict::gpu {
namespace {

bool fills_words(ByteView codes) {
  return codes.cols % 4 == 0 && reinterpret_cast<std::uintptr_t>(codes.data) % 4 == 0;
}

MatrixView<std::uint32_t> as_words(ByteView codes) {
  return {reinterpret_cast<const std::uint32_t*>(codes.data), codes.rows, codes.cols / 4};
}

template <class Scorer>
void keep_nearest(const Stream& stream, Scorer score, Index candidates, Index parts,
                  const RankedCodes& lists) {
  const Launch launch(stream, "keep_nearest", kernels::keep_nearest<Scorer>,
                      blocks_for_rows(lists.rows.rows));
  launch(score, candidates, parts, lists);
}

// Few queries fill the GPU by cutting the collection into parts, each much longer than its list.
template <class Scorer>
void rank_in_parts(const Stream& stream, Scorer score, Index codes, const RankedCodes& nearest) {
  constexpr Index wanted_warps = 8192;
  const Index queries = nearest.rows.rows;
  const Index count = nearest.rows.cols;
  const Index parts = std::min(wanted_warps / queries, codes / (16 * count + 128));
  if (parts <= 1) return keep_nearest(stream, score, codes, 1, nearest);

  const Index kept = parts * count;
  const DeviceBuffer<Index> rows(stream, queries * kept);
  const DeviceBuffer<float> distances(stream, queries * kept);
  keep_nearest(stream, score, codes, parts,
               {{rows.data(), queries * parts, count}, {distances.data(), queries * parts, count}});
  keep_nearest(stream,
               kernels::ListScorer{{distances.data(), queries, kept}, {rows.data(), queries, kept}},
               kept, 1, nearest);
}

}  // namespace

void rank_by_hamming(const Stream& stream, ByteView queries, ByteView codes,
                     const RankedCodes& nearest) {
  using kernels::HammingScorer;
  if (fills_words(queries) && fills_words(codes)) {
    rank_in_parts(stream, HammingScorer<std::uint32_t>{as_words(queries), as_words(codes)},
                  codes.rows, nearest);
  } else {
    rank_in_parts(stream, HammingScorer<std::uint8_t>{queries, codes}, codes.rows, nearest);
  }
}

void rank_by_weights(const Stream& stream, const WeightedQueries& queries, ByteView codes,
                     const RankedCodes& nearest) {
  using kernels::TableScorer;
  const Index entries = 32 * codes.cols + 1;
  const DeviceBuffer<int> memory(stream, queries.weights.rows * entries);
  const MatrixSpan<int> tables = {memory.data(), queries.weights.rows, entries};
  const Launch fill(stream, "fill_tables", kernels::fill_tables, blocks_for_entries(tables.size()));
  fill(queries.weights, tables);
  if (fills_words(codes)) {
    rank_in_parts(stream, TableScorer<std::uint32_t>{tables, as_words(codes), queries.scales},
                  codes.rows, nearest);
  } else {
    rank_in_parts(stream, TableScorer<std::uint8_t>{tables, codes, queries.scales}, codes.rows,
                  nearest);
  }
}

}  // namespace taskdict::gpu
