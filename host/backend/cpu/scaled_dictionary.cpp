#include "backend/cpu/scaled_dictionary.hpp"

#include <cmath>

#include "backend/cpu/simd.hpp"
#include "core/instruction_sets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backend/cpu/scaled_dictionary.cpp"
#include <hwy/foreach_target.h>

#include "backend/cpu/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace taskdict::cpu::HWY_NAMESPACE {

/// A vector of sums of products, of floats or of pairs of 16-bit entries.
template <class Word>
struct ProductSums;

template <>
struct ProductSums<float> {
  static constexpr auto tag = floats;
  Floats sums;

  HWY_INLINE void clear() { sums = hn::Zero(tag); }
  HWY_INLINE void add(Floats a, Floats b) { sums = hn::MulAdd(a, b, sums); }
  HWY_INLINE Floats total() const { return sums; }
};

// By Cauchy and Schwarz, no sum passes 2³⁰ by much.
template <>
struct ProductSums<EntryPair> {
  static constexpr hn::Rebind<EntryPair, decltype(floats)> tag{};
  using Pairs = hn::Vec<decltype(tag)>;
  Pairs sums;
  Pairs more;  // Only some instruction sets use it.

  HWY_INLINE void clear() { sums = more = hn::Zero(tag); }
  HWY_INLINE void add(Pairs a, Pairs b) {
#if HWY_TARGET == HWY_SCALAR
    sums.raw += static_cast<std::int16_t>(a.raw) * static_cast<std::int16_t>(b.raw) +
                (a.raw >> 16) * (b.raw >> 16);
#else
    const hn::Repartition<std::int16_t, decltype(tag)> halves;
    sums = hn::ReorderWidenMulAccumulate(tag, hn::BitCast(halves, a), hn::BitCast(halves, b), sums,
                                         more);
#endif
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_SSE4
    asm volatile("" : "+v"(sums.raw));  // Or GCC keeps two copies of each sum, and spills half.
#endif
  }
  HWY_INLINE Floats total() const {
    return hn::ConvertTo(floats, hn::RearrangeToOddPlusEven(sums, more));
  }
};

/// Two vectors of atoms stay in the first cache while all rows go by.
template <class Word>
HWY_INLINE void multiply_panels(MatrixView<Word> rows, Index depth, const Word* panels, View out) {
  constexpr Index panel = ScaledDictionary::panel;
  constexpr int group = ScaledDictionary::row_group;
  constexpr auto tag = ProductSums<Word>::tag;
  const auto start_of = [&](Index atom) {
    return panels + atom / panel * panel * depth + atom % panel;
  };
  for (Index atom = 0; atom < out.cols; atom += 2 * float_lanes) {
    const Word* low = start_of(atom);
    const Word* high = start_of(atom + float_lanes);
    for (Index first = 0; first < rows.rows; first += group) {
      ProductSums<Word> sums[group][2];
      for (auto& pair : sums) pair[0].clear(), pair[1].clear();
      const Word* row = rows.row(first);
      for (Index j = 0; j < depth; ++j) {
        const auto left = hn::Load(tag, low + j * panel);
        const auto right = hn::Load(tag, high + j * panel);
        for (int i = 0; i < group; ++i) {
          const auto weight = hn::Set(tag, row[i * rows.cols + j]);
          sums[i][0].add(weight, left);
          sums[i][1].add(weight, right);
        }
      }
#pragma GCC unroll 6
      for (int i = 0; i < group; ++i) {
        hn::Store(sums[i][0].total(), floats, out.row(first + i) + atom);
        hn::Store(sums[i][1].total(), floats, out.row(first + i) + atom + float_lanes);
      }
    }
  }
}

void multiply_floats(ConstView rows, Index depth, const float* panels, View out) {
  multiply_panels(rows, depth, panels, out);
}

void multiply_pairs(MatrixView<EntryPair> rows, Index depth, const EntryPair* panels, View out) {
  multiply_panels(rows, depth, panels, out);
}

}  // namespace taskdict::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace taskdict::cpu {

HWY_EXPORT(multiply_floats);
HWY_EXPORT(multiply_pairs);

bool ScaledDictionary::suits_gram(Index atoms, Index dimension) {
  return atoms <= std::clamp<Index>(8 * dimension, 1024, 2048);
}

ScaledDictionary::ScaledDictionary(ConstView dictionary, double lambda2, bool with_gram)
    : atoms_(dictionary.rows),
      dimension_(dictionary.cols),
      has_gram_(with_gram),
      lengths_(width()),
      factors_(width()),
      shortness_(width()),
      rows_(width() * stride()),
      panels_(with_gram ? width() * dimension_ : 0),
      rounded_panels_(with_gram ? 0 : width() * ((dimension_ + 1) / 2)),
      gram_(with_gram ? round_up(atoms_, row_group) * width() : 0) {
  parallel_blocks(width(), 16 * panel, [&](Index first, Index count) {
    for (Index j = first; j < first + count; ++j)
      scale_atom(j, j < atoms_ ? dictionary.row(j) : nullptr, lambda2);
  });
  longest_ = std::ranges::max(std::span(lengths_).first(atoms_));
  // A threshold that is too low only makes the solver look closer.
  for (Index j = 0; j < atoms_; ++j)
    shortness_[j] = static_cast<float>(std::min(longest_ / lengths_[j], 1e30));
  if (with_gram) fill_gram();
}

// The padding has no entries.
void ScaledDictionary::scale_atom(Index j, const float* entries, double lambda2) {
  const Index size = entries == nullptr ? 0 : dimension_;
  const double length = std::sqrt(simd().wide_dot(entries, entries, size) + lambda2);
  lengths_[j] = length > 0 ? length : 1;
  const double power = std::ldexp(1.0, -std::ilogb(lengths_[j]));
  factors_[j] = 1 / (power * lengths_[j]);
  float* row = &rows_[j * stride()];
  for (Index i = 0; i < size; ++i) row[i] = static_cast<float>(entries[i] * power);
  std::fill(row + size, row + stride(), 0.0F);

  const auto factor = static_cast<float>(factors_[j]);
  const Index first = j / panel * panel;
  if (has_gram_) {
    float* column = &panels_[first * dimension_ + j % panel];
    for (Index i = 0; i < dimension_; ++i) column[i * panel] = factor * row[i];
  } else {
    round_to_pairs(row, dimension_, factor,
                   &rounded_panels_[first * ((dimension_ + 1) / 2) + j % panel], panel);
  }
}

void ScaledDictionary::fill_gram() {
  parallel_blocks(round_up(atoms_, row_group), 8 * row_group, [&](Index first, Index count) {
    const Index end = std::min(first + count, atoms_);
    AlignedFloats units(count * stride());
    for (Index j = first; j < end; ++j) {
      simd().add_floats(static_cast<float>(factors_[j]), atom(j), dimension_,
                        &units[(j - first) * stride()]);
    }
    correlate(units.data(), count, &gram_[first * width()]);
    for (Index j = first; j < end; ++j) gram_[j * width() + j] = 1;
  });
}

void ScaledDictionary::correlate(const float* rows, Index count, float* out) const {
  HWY_DYNAMIC_DISPATCH(multiply_floats)
  ({rows, count, stride()}, dimension_, &panels_[0], {out, count, width()});
}

void ScaledDictionary::correlate(const EntryPair* rows, Index count, float* out) const {
  HWY_DYNAMIC_DISPATCH(multiply_pairs)
  ({rows, count, stride() / 2}, (dimension_ + 1) / 2, &rounded_panels_[0], {out, count, width()});
}

// Each factor moves by at most 0.51 √q / full_scale, and the sums are exact.
double ScaledDictionary::rounding_error() const {
  const double each = 0.51 * std::sqrt(dimension_) / full_scale;
  return each * (2 + each);
}

}  // namespace taskdict::cpu
#endif
