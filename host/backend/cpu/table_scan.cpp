// The scan by weighted bits. Tiles of codes are transposed into nibbles, so that one byte shuffle
// looks up the weight of 4 bits for a whole vector of codes. The tables are rounded to bytes, with
// a known bound on their error, and the few codes that this cannot rule out are summed exactly.
#include "backend/cpu/code_scans.hpp"

#include <array>
#include <bit>
#include <cmath>

#include "core/instruction_sets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backend/cpu/table_scan.cpp"
#include <hwy/foreach_target.h>

#include <hwy/aligned_allocator.h>
#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace taskdict::cpu::tables::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// Entry 8b + k is all ones if byte b has bit k.
alignas(32) constexpr auto bit_masks = [] {
  std::array<std::int32_t, 2048> masks{};
  for (int i = 0; i < std::ssize(masks); ++i) masks[i] = -(i / 8 >> i % 8 & 1);
  return masks;
}();

HWY_INLINE void offer(const int* weights, ByteView codes, const float* scales, Index i,
                      Index first_row, TopK<float>& top) {
  constexpr hn::CappedTag<std::int32_t, 8> ints;
  auto sums = hn::Zero(ints);
  for (Index j = 0; j < codes.cols; ++j) {
    const std::int32_t* masks = &bit_masks[8 * Index{codes(i, j)}];
    for (Index k = 0; k < 8; k += hn::MaxLanes(ints)) {
      sums =
          hn::Add(sums, hn::And(hn::Load(ints, masks + k), hn::LoadU(ints, weights + 8 * j + k)));
    }
  }
  const int sum = hn::GetLane(hn::SumOfLanes(ints, sums)) + weights[8 * codes.cols];
  const float distance = scales[i] * static_cast<float>(sum);
  if (distance < top.bound()) top.add(distance, first_row + i);
}

#if HWY_TARGET != HWY_SCALAR

static_assert(std::endian::native == std::endian::little);

constexpr hn::ScalableTag<std::uint8_t> bytes;
constexpr hn::ScalableTag<std::uint16_t> shorts;
constexpr hn::ScalableTag<std::uint32_t> longs;
constexpr hn::ScalableTag<std::int32_t> signed_longs;
constexpr hn::ScalableTag<float> floats;
constexpr Index lanes = hn::MaxLanes(bytes);
constexpr Index strip_vectors = 4;
constexpr Index strip_rows = strip_vectors * lanes;
constexpr Index tile_rows = 256;
constexpr Index group_tables = 4;      // Whose entries are added as bytes.
constexpr Index fetched_ahead = 4096;  // Bytes.
constexpr Index most_bytes = 16'384;

/// A query's sum is at least `floor` + `step` · the sum of a code's entries.
struct ByteTables {
  std::vector<std::uint8_t> entries;  ///< 16 for each nibble, with zeros to fill a word.
  float step = 0;
  float floor = 0;
};

// The step is the least at which no group overflows a byte, and no code 16 bits.
ByteTables round_tables(const int* weights, Index width) {
  const Index tables = 16 * block_count(width, 8);
  double total = 0;
  double step = 1;
  for (Index first = 0; first < 8 * width; first += 4 * group_tables) {
    double range = 0;
    for (Index k = first; k < std::min(first + 4 * group_tables, 8 * width); ++k)
      range += std::abs(weights[k]);
    step = std::max(step, range / (UINT8_MAX - group_tables));
    total += range;
  }
  step = static_cast<float>(std::max(step, total / static_cast<double>(UINT16_MAX - tables)));

  ByteTables rounded{std::vector<std::uint8_t>(16 * tables), static_cast<float>(step)};
  const double constant = weights[8 * width];
  double floor = constant - 1e-6 * (total + std::abs(constant) + step * tables);  // For float32.
  for (Index t = 0; t < 2 * width; ++t) {
    std::array<double, 16> sums{};
    for (unsigned e = 1; e < 16; ++e)
      sums[e] = sums[e & (e - 1)] + weights[4 * t + std::countr_zero(e)];
    const double least = std::ranges::min(sums);
    double excess = 0;
    for (Index e = 0; e < 16; ++e) {
      const double entry = std::nearbyint((sums[e] - least) / step);
      rounded.entries[16 * t + e] = static_cast<std::uint8_t>(entry);
      excess = std::max(excess, step * entry - (sums[e] - least));
    }
    floor += least - excess;
  }
  rounded.floor = static_cast<float>(floor);
  return rounded;
}

// 16 bytes from `start` in the first block of the vector, from start + stride in the next, and so
// on.
template <class Tag>
HWY_INLINE hn::Vec<Tag> load_blocks(Tag tag, const std::uint8_t* start, Index stride) {
  if constexpr (hn::MaxLanes(Tag()) == 16) {
    return hn::LoadU(tag, start);
  } else {
    constexpr hn::Half<Tag> half;
    return hn::Combine(tag, load_blocks(half, start + hn::MaxLanes(half) / 16 * stride, stride),
                       load_blocks(half, start, stride));
  }
}

using Bytes = hn::Vec<decltype(bytes)>;

// Four rounds of this perfect shuffle transpose 16 × 16 bytes. Those after the first work on one
// half of the vectors at a time, which fits the registers.
template <Index count>
HWY_INLINE void shuffle_rows(Bytes (&rows)[count]) {
  Bytes from[count];
  for (Index r = 0; r < count; ++r) from[r] = rows[r];
  for (Index r = 0; r < count / 2; ++r) {
    rows[2 * r] = hn::InterleaveLower(bytes, from[r], from[r + count / 2]);
    rows[2 * r + 1] = hn::InterleaveUpper(bytes, from[r], from[r + count / 2]);
  }
}

// Calls visit(j, columns) for j = 0, 8 … below `width`, where columns[c] holds byte j + c of each
// of a vector's worth of codes. It reads up to 15 bytes past the last code.
template <class Visit>
HWY_INLINE void for_each_column(const std::uint8_t* codes, Index width, const Visit& visit) {
  for (Index j = 0; j < width; j += 16) {
    for (Index line = 0; line < lanes / 4; ++line)
      hwy::Prefetch(codes + fetched_ahead + j * lanes + 64 * line);
    Bytes lower[8];
    Bytes upper[8];
#pragma GCC unroll 8
    for (Index r = 0; r < 8; ++r) {
      const Bytes one = load_blocks(bytes, codes + r * width + j, 16 * width);
      const Bytes other = load_blocks(bytes, codes + (r + 8) * width + j, 16 * width);
      lower[r] = hn::InterleaveLower(bytes, one, other);
      upper[r] = hn::InterleaveUpper(bytes, one, other);
    }
    const auto finish = [&](Index first, Bytes(&half)[8]) HWY_ATTR {
      shuffle_rows(half);
      shuffle_rows(half);
      shuffle_rows(half);
      visit(first, half);
    };
    finish(j, lower);
    if (j + 8 < width) finish(j + 8, upper);
  }
}

HWY_INLINE Bytes low_nibbles(Bytes column) {
  return hn::And(column, hn::Set(bytes, 15));
}

// Lines 2j and 2j + 1 of a strip get the low and the high nibble of byte j of each code.
void fill_strip(const std::uint8_t* codes, Index width, std::uint8_t* HWY_RESTRICT strip) {
  for (Index at = 0; at < strip_rows; at += lanes) {
    for_each_column(codes + at * width, width, [&](Index j, const Bytes(&columns)[8]) HWY_ATTR {
      for (Index c = 0; c < 8; ++c) {
        std::uint8_t* line = strip + 2 * (j + c) * strip_rows + at;
        hn::Store(low_nibbles(columns[c]), bytes, line);
        hn::Store(hn::ShiftRight<4>(columns[c]), bytes, line + strip_rows);
      }
    });
  }
}

/// The sums of the entries of a strip's codes. `both` is even + 256 · odd, modulo 2¹⁶.
struct StripSums {
  hn::Vec<decltype(shorts)> both[strip_vectors];
  hn::Vec<decltype(shorts)> odd[strip_vectors];

  HWY_INLINE void clear() {
    for (Index v = 0; v < strip_vectors; ++v) both[v] = odd[v] = hn::Zero(shorts);
  }

  HWY_INLINE void add(Index v, Bytes group_sum) {
    both[v] = hn::Add(both[v], hn::BitCast(shorts, group_sum));
    odd[v] = hn::Add(odd[v], hn::ShiftRight<8>(hn::BitCast(shorts, group_sum)));
  }
};

HWY_INLINE void sum_strip(const ByteTables& query, Index width, const std::uint8_t* strip,
                          StripSums& sums) {
  for (Index first = 0; first < 2 * width;
       first += group_tables, strip += group_tables * strip_rows) {
    Bytes group[group_tables];
    for (Index t = 0; t < group_tables; ++t)
      group[t] = hn::LoadDup128(bytes, &query.entries[16 * (first + t)]);
    for (Index v = 0; v < strip_vectors; ++v) {
      auto sum = hn::Zero(bytes);
      for (Index t = 0; t < group_tables; ++t) {
        sum = hn::Add(sum, hn::TableLookupBytes(
                               group[t], hn::Load(bytes, strip + t * strip_rows + v * lanes)));
      }
      sums.add(v, sum);
    }
  }
}

// One query looks its nibbles up as they are transposed, and stores none.
HWY_INLINE void sum_codes(const ByteTables& query, Index width, const std::uint8_t* codes,
                          StripSums& sums) {
  for (Index v = 0; v < strip_vectors; ++v) {
    for_each_column(
        codes + v * lanes * width, width, [&](Index j, const Bytes(&columns)[8]) HWY_ATTR {
          const auto look_up = [&](Index c) HWY_ATTR {
            const std::uint8_t* entries = &query.entries[32 * (j + c)];
            return hn::Add(
                hn::TableLookupBytes(hn::LoadDup128(bytes, entries), low_nibbles(columns[c])),
                hn::TableLookupBytes(hn::LoadDup128(bytes, entries + 16),
                                     hn::ShiftRight<4>(columns[c])));
          };
          for (Index c = 0; c < 8; c += 2) sums.add(v, hn::Add(look_up(c), look_up(c + 1)));
        });
  }
}

// The sums of a vector's codes widen into four vectors of 32 bits: code 4l + p is lane l of vector
// p.
HWY_INLINE void deal_scales(const float* scales, float* HWY_RESTRICT dealt) {
  for (Index at = 0; at < tile_rows; at += lanes) {
    hn::Vec<decltype(floats)> four[4];
    hn::LoadInterleaved4(floats, scales + at, four[0], four[1], four[2], four[3]);
    for (Index p = 0; p < 4; ++p) hn::Store(four[p], floats, dealt + at + p * lanes / 4);
  }
}

// Calls visit(i), in rising order, for the codes of a strip that may be nearer than `bound`.
template <class Visit>
HWY_INLINE void screen_strip(const ByteTables& query, const StripSums& strip,
                             const float* dealt_scales, float bound, const Visit& visit) {
  const auto limit = hn::Set(floats, bound);
  HWY_ALIGN float bounds[strip_rows];
  unsigned hopeful = 0;
#pragma GCC unroll 4
  for (Index v = 0; v < strip_vectors; ++v) {
    const auto evens = hn::BitCast(longs, hn::Sub(strip.both[v], hn::ShiftLeft<8>(strip.odd[v])));
    const auto odds = hn::BitCast(longs, strip.odd[v]);
    const auto low = hn::Set(longs, UINT16_MAX);
    const hn::Vec<decltype(longs)> sums[4] = {hn::And(evens, low), hn::And(odds, low),
                                              hn::ShiftRight<16>(evens), hn::ShiftRight<16>(odds)};
    auto least = limit;
    for (Index p = 0; p < 4; ++p) {
      const Index at = v * lanes + p * lanes / 4;
      const auto sum = hn::MulAdd(hn::ConvertTo(floats, hn::BitCast(signed_longs, sums[p])),
                                  hn::Set(floats, query.step), hn::Set(floats, query.floor));
      const auto distance = hn::Mul(sum, hn::Load(floats, dealt_scales + at));
      hn::Store(distance, floats, bounds + at);
      least = hn::Min(least, distance);
    }
    hopeful |= hn::AllFalse(floats, hn::Lt(least, limit)) ? 0 : 1U << v;
  }
  for (; hopeful != 0; hopeful &= hopeful - 1) {
    const Index at = std::countr_zero(hopeful) * lanes;
    const float* own = bounds + at;
    constexpr Index quarter = lanes / 4;
    const auto least =
        hn::Min(hn::Min(hn::Load(floats, own), hn::Load(floats, own + quarter)),
                hn::Min(hn::Load(floats, own + 2 * quarter), hn::Load(floats, own + 3 * quarter)));
    std::array<std::uint8_t, 8> mask{};
    hn::StoreMaskBits(floats, hn::Lt(least, limit), mask.data());
    for (auto rest = std::bit_cast<std::uint64_t>(mask); rest != 0; rest &= rest - 1) {
      const Index l = std::countr_zero(rest);
      for (Index p = 0; p < 4; ++p) {
        if (own[p * quarter + l] < bound) visit(at + 4 * l + p);
      }
    }
  }
}

// Scans the whole tiles that have enough bytes behind them, and returns how many codes that is.
template <bool has_one_query>
Index scan_tiles(MatrixView<int> weights, ByteView codes, const float* scales, Index first_row,
                 TopK<float>* tops) {
  const Index width = codes.cols;
  if (width == 0 || width > most_bytes || codes.rows < tile_rows) return 0;
  std::vector<ByteTables> queries(weights.rows);
  for (Index q = 0; q < weights.rows; ++q) queries[q] = round_tables(weights.row(q), width);
  const Index lines = 16 * block_count(width, 8);
  const auto tile = hwy::AllocateAligned<std::uint8_t>(lines * tile_rows);
  HWY_ALIGN float dealt_scales[tile_rows];

  Index first = 0;
  for (; (first + tile_rows) * width + 16 <= codes.size(); first += tile_rows) {
    for (Index at = 0; at < tile_rows && !has_one_query; at += strip_rows)
      fill_strip(codes.row(first + at), width, tile.get() + at * lines);
    deal_scales(scales + first, dealt_scales);
    for (Index q = 0; q < weights.rows; ++q) {
      for (Index at = 0; at < tile_rows; at += strip_rows) {
        StripSums sums;
        sums.clear();
        has_one_query ? sum_codes(queries[q], width, codes.row(first + at), sums)
                      : sum_strip(queries[q], width, tile.get() + at * lines, sums);
        screen_strip(queries[q], sums, dealt_scales + at, tops[q].bound(), [&](Index i) HWY_ATTR {
          offer(weights.row(q), codes, scales, first + at + i, first_row, tops[q]);
        });
      }
    }
  }
  return first;
}

#endif

void scan_codes(MatrixView<int> weights, ByteView codes, const float* scales, Index first_row,
                TopK<float>* tops) {
  Index done = 0;
#if HWY_TARGET != HWY_SCALAR
  done = (weights.rows == 1 ? scan_tiles<true> : scan_tiles<false>)(weights, codes, scales,
                                                                    first_row, tops);
#endif
  for (Index q = 0; q < weights.rows; ++q) {
    for (Index i = done; i < codes.rows; ++i)
      offer(weights.row(q), codes, scales, i, first_row, tops[q]);
  }
}

}  // namespace taskdict::cpu::tables::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace taskdict::cpu {
namespace tables {

HWY_EXPORT(scan_codes);

namespace {

Neighbours<float> scan_all(const WeightedQueries& queries, ByteView codes, Index count) {
  const auto scan = [&](MatrixView<int> weights, ByteView part, Index first_row, auto* tops) {
    HWY_DYNAMIC_DISPATCH(scan_codes)(weights, part, queries.scales + first_row, first_row, tops);
  };
  return scan_in_parts<float>(queries.weights, codes, count, scan);
}

}  // namespace
}  // namespace tables

void rank_by_weights(const WeightedQueries& queries, ByteView codes, const RankedCodes& nearest) {
  copy_ranking(tables::scan_all(queries, codes, nearest.rows.cols), nearest);
}

}  // namespace taskdict::cpu
#endif
