// The method of the Four Russians. For a strip of B's columns, a table holds the sums of all 16
// subsets of every four rows. Four bits of a code then cost one addition, and no multiplication.
#include "linalg/binary_product.hpp"

#include <array>
#include <atomic>

#include "core/parallel.hpp"

#include "core/instruction_sets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "linalg/binary_product.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace taskdict::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, 8> floats;
constexpr Index lanes = hn::MaxLanes(floats);

// The tables for 32 bits of a code, 24 kB, stay in the first cache.
constexpr Index strip = 48;
constexpr Index nibbles = 8;
constexpr Index vectors = strip / lanes;

struct alignas(64) Strip {
  std::array<float, strip> entries;
};
using NibbleTable = std::array<Strip, 16>;

// Of rows first … first + 3, which count as 0 past the end of B.
void tabulate(ConstView b, Index first, Index column, Index width, NibbleTable& table) {
  for (Index bit = 0; bit < 4; ++bit) {
    Strip row{};
    if (first + bit < b.rows) std::copy_n(&b(first + bit, column), width, row.entries.data());
    if (const Index next = first + bit + 4 * nibbles; next < b.rows) {
      for (Index j = 0; j < width; j += 16) __builtin_prefetch(&b(next, column + j), 0, 2);
    }
    for (Index subset = 0; subset < 1 << bit; ++subset) {
      for (Index j = 0; j < strip; j += lanes) {
        hn::Store(
            hn::Add(hn::Load(floats, &table[subset].entries[j]), hn::Load(floats, &row.entries[j])),
            floats, &table[subset + (1 << bit)].entries[j]);
      }
    }
  }
}

HWY_INLINE void add_look_ups(const std::array<NibbleTable, nibbles>& tables, Word bits,
                             Strip& sum) {
  hn::Vec<decltype(floats)> parts[vectors];  // NOLINT(*-avoid-c-arrays)
  for (Index v = 0; v < vectors; ++v) parts[v] = hn::Load(floats, &sum.entries[v * lanes]);
  for (Index n = 0; n < nibbles; ++n) {
    const float* entries = tables[n][bits >> 4 * n & 15].entries.data();
    for (Index v = 0; v < vectors; ++v)
      parts[v] = hn::Add(parts[v], hn::Load(floats, entries + v * lanes));
  }
  for (Index v = 0; v < vectors; ++v) hn::Store(parts[v], floats, &sum.entries[v * lanes]);
}

// One strip of C, from `column` on. `by_word` has a row for each word of the codes.
void multiply_strip(ConstBitView by_word, ConstView b, Index column, float scale, float keep,
                    View c) {
  const Index width = std::min(strip, c.cols - column);
  std::vector<Strip> sums(c.rows);
  std::array<NibbleTable, nibbles> tables{};
  for (Index first = 0; first < b.rows; first += 4 * nibbles) {
    for (Index n = 0; n < nibbles; ++n) tabulate(b, first + 4 * n, column, width, tables[n]);
    const Word* words = by_word.row(first / 64);
    for (Index i = 0; i < c.rows; ++i) add_look_ups(tables, words[i] >> first % 64, sums[i]);
  }
  for (Index i = 0; i < c.rows; ++i) {
    float* out = &c(i, column);
    for (Index j = 0; j < width; ++j)
      out[j] = scale * sums[i].entries[j] + (keep == 0 ? 0 : keep * out[j]);
  }
}

void multiply_strips(ConstBitView by_word, ConstView b, float scale, float keep, View c) {
  parallel_blocks(c.cols, strip, [&](Index column, Index /*width*/) {
    multiply_strip(by_word, b, column, scale, keep, c);
  });
}

// Into words that start as 0. False if a value is neither 0 nor 1.
bool pack_row(const float* values, Index size, Word* words) {
  Index k = 0;
  for (; k + lanes <= size; k += lanes) {
    const auto some = hn::LoadU(floats, values + k);
    const auto ones = hn::Eq(some, hn::Set(floats, 1));
    if (!hn::AllTrue(floats, hn::Or(ones, hn::Eq(some, hn::Zero(floats))))) return false;
    std::array<std::uint8_t, 8> mask{};
    hn::StoreMaskBits(floats, ones, mask.data());
    words[k / 64] |= Word{mask[0]} << k % 64;
  }
  for (; k < size; ++k) {
    if (values[k] != 0 && values[k] != 1) return false;
    words[k / 64] |= static_cast<Word>(values[k]) << k % 64;
  }
  return true;
}

}  // namespace taskdict::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace taskdict {

HWY_EXPORT(multiply_strips);
HWY_EXPORT(pack_row);

std::optional<Bits> as_bits(ConstView values) {
  const auto is_bit = [](float value) { return value == 0 || value == 1; };
  if (values.rows > 0 && !std::all_of(values.data, values.row(1), is_bit)) return std::nullopt;
  Bits bits(values.rows, values.cols);
  std::atomic<bool> are_bits = true;
  parallel_blocks(values.rows, 128, [&](Index first, Index count) {
    for (Index i = first; i < first + count && are_bits; ++i) {
      if (!HWY_DYNAMIC_DISPATCH(pack_row)(values.row(i), values.cols, bits.words().row(i).data()))
        are_bits = false;
    }
  });
  return are_bits ? std::optional(std::move(bits)) : std::nullopt;
}

void multiply_bits(const Bits& z, ConstView b, float scale, float keep, View c) {
  // The sums of a strip of so many rows stay in the second cache.
  constexpr Index most_rows = 1600;
  const Index tiles = block_count(z.rows(), most_rows);
  for (Index tile = 0; tile < tiles; ++tile) {
    const Index first = tile * z.rows() / tiles;
    const Index end = (tile + 1) * z.rows() / tiles;
    const Matrix<Word> by_word = z.words().select_rows(numbers_between(first, end)).transposed();
    HWY_DYNAMIC_DISPATCH(multiply_strips)
    (by_word.view(), b, scale, keep, c.slice(first, end - first));
  }
}

}  // namespace taskdict
#endif
