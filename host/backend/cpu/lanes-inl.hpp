// Vector idioms. Highway includes an -inl file once for each instruction set, hence the guard.
#if defined(TASKDICT_CPU_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TASKDICT_CPU_LANES_INL
#undef TASKDICT_CPU_LANES_INL
#else
#define TASKDICT_CPU_LANES_INL
#endif

#include <hwy/highway.h>

#include "contract/matrix_view.hpp"

HWY_BEFORE_NAMESPACE();
namespace taskdict::cpu::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<double, 8> doubles;
constexpr hn::CappedTag<float, 16> floats;
constexpr Index lanes = hn::MaxLanes(doubles);
constexpr Index float_lanes = hn::MaxLanes(floats);
using DoubleLanes = hn::Vec<decltype(doubles)>;
using Floats = hn::Vec<decltype(floats)>;

template <class Tag>
HWY_INLINE std::uint64_t bits_of(Tag tag, hn::Mask<Tag> mask) {
  std::uint8_t bytes[8] = {};
  hn::StoreMaskBits(tag, mask, bytes);
  return std::uint64_t{bytes[1]} << 8 | bytes[0];
}

/// Calls step(tag, at) on vectors that cover 0 … size − 1. The last may overlap the one before.
template <class Tag, class Step>
HWY_INLINE void cover(Tag tag, Index size, const Step& step) {
  constexpr Index width = hn::MaxLanes(Tag());
  if (HWY_UNLIKELY(size < width)) {
    for (Index at = 0; at < size; ++at) step(hn::CappedTag<hn::TFromD<Tag>, 1>(), at);
    return;
  }
  for (Index at = 0; at + width < size; at += width) step(tag, at);
  step(tag, size - width);
}

HWY_INLINE void copy_floats(const float* source, Index size, float* target) {
  cover(floats, size, [&](auto tag, Index at) HWY_ATTR {
    hn::StoreU(hn::LoadU(tag, source + at), tag, target + at);
  });
}

/// Asks for memory that is needed soon, so that it arrives behind other work.
template <class T>
HWY_INLINE void prefetch(const T* first, Index count) {
  for (Index i = 0; i < count; i += 64 / sizeof(T)) __builtin_prefetch(first + i);
}

/// A vector of 4, 8, 12 or 16 doubles, in registers.
template <int Width>
class ShortVector {
 public:
  static constexpr hn::CappedTag<double, Width % 8 == 0 ? 8 : 4> tag{};
  static constexpr int part_size = hn::MaxLanes(tag);

  /// Σᵢ weights[i] · rows[i], for a multiple of four terms, as two sums that do not wait for each
  /// other.
  HWY_INLINE static ShortVector combine(const double* rows, const double* weights, Index terms) {
    ShortVector sums[2];
    for (Index first = 0; first < terms; first += 4, rows += 4 * Width) {
      for (int i = 0; i < 4; ++i) sums[i % 2].add(weights[first + i], rows + i * Width);
    }
    for (int p = 0; p < count; ++p)
      sums[0].parts_[p] = hn::Add(sums[0].parts_[p], sums[1].parts_[p]);
    return sums[0];
  }

  HWY_INLINE void add(double weight, const double* row) {
    const auto factor = hn::Set(tag, weight);
    for (int p = 0; p < count; ++p) {
      parts_[p] = hn::MulAdd(factor, hn::Load(tag, row + p * part_size), parts_[p]);
    }
  }

  HWY_INLINE void store(double* out) const {
    for (int p = 0; p < count; ++p) hn::Store(parts_[p], tag, out + p * part_size);
  }

  HWY_INLINE void store(float* out) const {
    const hn::Rebind<float, decltype(tag)> narrow;
    for (int p = 0; p < count; ++p) {
      hn::StoreU(hn::DemoteTo(narrow, parts_[p]), narrow, out + p * part_size);
    }
  }

  /// A bit for each entry below zero.
  HWY_INLINE std::uint64_t negative() const {
    std::uint64_t bits = 0;
    for (int p = 0; p < count; ++p) {
      bits |= bits_of(tag, hn::Lt(parts_[p], hn::Zero(tag))) << p * part_size;
    }
    return bits;
  }

 private:
  static constexpr int count = Width / part_size;

  HWY_INLINE ShortVector() {
    for (int p = 0; p < count; ++p) parts_[p] = hn::Zero(tag);
  }

  hn::Vec<decltype(tag)> parts_[count];
};

}  // namespace taskdict::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
