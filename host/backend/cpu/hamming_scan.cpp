// Two ways through a collection, compiled for each instruction set. A few queries count the bits of
// each code as it lies. Many queries share the cost of transposing tiles of codes, after which one
// byte shuffle looks up the distances in 4 bits for a whole vector of codes.
#include "backend/cpu/code_scans.hpp"

#include <array>
#include <bit>
#include <cstring>

#include "contract/assignment.hpp"
#include "core/instruction_sets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backend/cpu/hamming_scan.cpp"
#include <hwy/foreach_target.h>

#include <hwy/aligned_allocator.h>
#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace taskdict::cpu::hamming::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr Index block_rows = 1024;  // Stay in the cache for all queries.
constexpr Index line_words = 8;

// `width` is 0 if it is not known until run time. `next` is a whole block, or null.
template <Index width>
void scan_block(const Word* query, ConstBitView codes, Index first_row, const Word* next,
                TopK<int>& top) {
  const Index words = width > 0 ? width : codes.cols;
  std::array<Word, width> held{};
  std::copy_n(query, width, held.begin());
  if (width > 0) query = held.data();
  int bound = top.bound();
  const auto offer = [&](Index i) HWY_ATTR {
    const Word* code = codes.data + i * words;
    int distance = 0;
    for (Index w = 0; w < words; ++w) distance += __builtin_popcountll(query[w] ^ code[w]);
    if (HWY_LIKELY(distance >= bound)) return;
    top.add(distance, first_row + i);
    bound = top.bound();
  };
  Index first = 0;
  for (; first + line_words <= codes.rows; first += line_words) {
    // A core reads memory faster in several streams than in one, so the next block is fetched in
    // as many as a code has words.
    for (Index w = 0; w < words && next != nullptr; ++w) {
      hwy::Prefetch(next + w * block_rows + first);
    }
#pragma GCC unroll 8
    for (Index i = 0; i < line_words; ++i) offer(first + i);
  }
  for (; first < codes.rows; ++first) offer(first);
}

void scan_rows(ConstBitView queries, ConstBitView codes, Index first_row, TopK<int>* tops) {
  constexpr std::array by_width = {scan_block<0>, scan_block<1>, scan_block<2>, scan_block<3>,
                                   scan_block<4>};
  const auto scan_one = by_width[codes.cols < std::ssize(by_width) ? codes.cols : 0];
  for (Index first = 0; first < codes.rows; first += block_rows) {
    const ConstBitView block = codes.slice(first, std::min(block_rows, codes.rows - first));
    const Word* next =
        first + 2 * block_rows <= codes.rows ? codes.row(first + block_rows) : nullptr;
    for (Index q = 0; q < queries.rows; ++q) {
      scan_one(queries.row(q), block, first_row + first, q == 0 ? next : nullptr, tops[q]);
    }
  }
}

#if HWY_TARGET != HWY_SCALAR

constexpr hn::ScalableTag<std::uint8_t> bytes;
constexpr hn::Half<decltype(bytes)> half_bytes;
constexpr hn::ScalableTag<std::int16_t> shorts;
constexpr Index lanes = hn::MaxLanes(bytes);
constexpr Index tile_rows = 256;
constexpr Index strip_vectors = std::min<Index>(8, tile_rows / lanes);
constexpr Index run_bytes = 31;  // Whose distance still fits in a byte.
constexpr Index least_queries = 16;
constexpr Index most_words = 511;  // Whose distance still fits in a short.

// Entry 16a + b is the distance between the nibbles a and b.
alignas(16) constexpr auto nibble_distances = [] {
  std::array<std::uint8_t, 256> table{};
  for (unsigned i = 0; i < table.size(); ++i) table[i] = std::popcount(i / 16 ^ i % 16);
  return table;
}();

static_assert(std::endian::native == std::endian::little);

// Lines 2j and 2j + 1 of the tile get the low and the high nibble of byte j of each code.
void fill_tile(ConstBitView codes, std::uint8_t* HWY_RESTRICT tile) {
  for (Index w = 0; w < codes.cols; ++w) {
    std::array<Word, tile_rows> column;
    for (Index i = 0; i < tile_rows; ++i) column[i] = codes(i, w);
    for (Index j = 0; j < 8; ++j, tile += 2 * tile_rows) {
      for (Index i = 0; i < tile_rows; ++i) {
        const auto byte = static_cast<std::uint8_t>(column[i] >> 8 * j);
        tile[i] = byte % 16;
        tile[tile_rows + i] = byte / 16;
      }
    }
  }
}

// Adds to `distances` those in bytes first … end − 1, for one strip of a tile's codes.
HWY_INLINE void add_run(const Word* query, Index first, Index end, const std::uint8_t* strip,
                        std::int16_t* distances) {
  hn::Vec<decltype(bytes)> sums[strip_vectors];
  for (auto& sum : sums) sum = hn::Zero(bytes);
  for (Index j = first; j < end; ++j) {
    const Index byte = reinterpret_cast<const std::uint8_t*>(query)[j];
    const auto low_table = hn::LoadDup128(bytes, &nibble_distances[byte % 16 * 16]);
    const auto high_table = hn::LoadDup128(bytes, &nibble_distances[byte / 16 * 16]);
    for (Index v = 0; v < strip_vectors; ++v) {
      const std::uint8_t* nibbles = strip + 2 * j * tile_rows + v * lanes;
      const auto low = hn::TableLookupBytes(low_table, hn::Load(bytes, nibbles));
      const auto high = hn::TableLookupBytes(high_table, hn::Load(bytes, nibbles + tile_rows));
      sums[v] = hn::Add(sums[v], hn::Add(low, high));
    }
  }
  for (const auto& sum : sums) {
    for (const auto half : {hn::LowerHalf(half_bytes, sum), hn::UpperHalf(half_bytes, sum)}) {
      const auto earlier = first == 0 ? hn::Zero(shorts) : hn::Load(shorts, distances);
      hn::Store(hn::Add(earlier, hn::PromoteTo(shorts, half)), shorts, distances);
      distances += lanes / 2;
    }
  }
}

void scan_tile(const Word* query, Index words, const std::uint8_t* tile, Index first_row,
               TopK<int>& top) {
  HWY_ALIGN std::array<std::int16_t, tile_rows> distances;
  for (Index at = 0; at < tile_rows; at += strip_vectors * lanes) {
    for (Index first = 0; first < 8 * words; first += run_bytes) {
      add_run(query, first, std::min(first + run_bytes, 8 * words), tile + at, &distances[at]);
    }
  }
  const auto bound = hn::Set(shorts, std::min(top.bound(), INT16_MAX));
  auto least = bound;
  for (Index at = 0; at < tile_rows; at += lanes / 2) {
    least = hn::Min(least, hn::Load(shorts, &distances[at]));
  }
  if (hn::AllFalse(shorts, hn::Lt(least, bound))) return;
  for (Index at = 0; at < tile_rows; at += lanes / 2) {
    if (hn::AllFalse(shorts, hn::Lt(hn::Load(shorts, &distances[at]), bound))) continue;
    for (Index i = at; i < at + lanes / 2; ++i) {
      if (distances[i] < top.bound()) top.add(distances[i], first_row + i);
    }
  }
}

// Scans the whole tiles if that pays, and returns how many codes it has scanned.
Index scan_tiles(ConstBitView queries, ConstBitView codes, Index first_row, TopK<int>* tops) {
  if (queries.rows < least_queries || codes.cols == 0 || codes.cols > most_words) return 0;
  const auto tile = hwy::AllocateAligned<std::uint8_t>(16 * codes.cols * tile_rows);
  Index first = 0;
  for (; first + tile_rows <= codes.rows; first += tile_rows) {
    fill_tile(codes.slice(first, tile_rows), tile.get());
    for (Index q = 0; q < queries.rows; ++q) {
      scan_tile(queries.row(q), codes.cols, tile.get(), first_row + first, tops[q]);
    }
  }
  return first;
}

#endif

void scan_codes(ConstBitView queries, ConstBitView codes, Index first_row, TopK<int>* tops) {
#if HWY_TARGET != HWY_SCALAR
  const Index done = scan_tiles(queries, codes, first_row, tops);
  codes = codes.slice(done, codes.rows - done);
  first_row += done;
#endif
  scan_rows(queries, codes, first_row, tops);
}

}  // namespace taskdict::cpu::hamming::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace taskdict::cpu {
namespace hamming {

HWY_EXPORT(scan_codes);

namespace {

// The codes where they lie if they are whole, aligned words, and otherwise a copy in `storage`.
ConstBitView as_words(ByteView codes, Matrix<Word>& storage) {
  const Index words = words_for(8 * codes.cols);
  if (codes.cols % 8 == 0 && reinterpret_cast<std::uintptr_t>(codes.data) % alignof(Word) == 0)
    return {reinterpret_cast<const Word*>(codes.data), codes.rows, words};
  if (storage.rows() != codes.rows) storage = {codes.rows, words};
  for (Index i = 0; i < codes.rows; ++i)
    std::memcpy(storage.view().row(i), codes.row(i), codes.cols);
  return storage;
}

void scan_part(ConstBitView queries, ByteView codes, Index first_row, TopK<int>* tops) {
  constexpr Index copied_rows = 32'768;
  Matrix<Word> storage;
  for (Index first = 0; first < codes.rows; first += copied_rows) {
    const ByteView block = codes.slice(first, std::min(copied_rows, codes.rows - first));
    HWY_DYNAMIC_DISPATCH(scan_codes)(queries, as_words(block, storage), first_row + first, tops);
  }
}

}  // namespace
}  // namespace hamming

void rank_by_hamming(ByteView queries, ByteView codes, const RankedCodes& nearest) {
  Matrix<Word> storage;
  copy_ranking(scan_in_parts<int>(hamming::as_words(queries, storage), codes, nearest.rows.cols,
                                  hamming::scan_part),
               nearest);
}

}  // namespace taskdict::cpu
#endif
