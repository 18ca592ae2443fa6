// The vector loops that find and work out regions.
#if defined(TASKDICT_CPU_REGIONS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TASKDICT_CPU_REGIONS_INL
#undef TASKDICT_CPU_REGIONS_INL
#else
#define TASKDICT_CPU_REGIONS_INL
#endif

#include <bit>
#include <utility>

#include "backend/cpu/lanes-inl.hpp"
#include "backend/cpu/regions.hpp"

HWY_BEFORE_NAMESPACE();
namespace taskdict::cpu::HWY_NAMESPACE {

/// Signals go through each stage in groups: the processor then overlaps their chains of loads and
/// sums, and the group's workspace stays in the nearest cache.
constexpr int group_size = 96;

/// A signal of the group, and the region that it is in or is trying.
struct GroupMember {
  const Region* region;
  int signal;
};

HWY_NOINLINE inline void read_supports(ConstView codes, SignedSupport* supports) {
  std::fill_n(supports, codes.rows, SignedSupport());
  for (Index first = 0; first < codes.cols; first += 64) {
    const Index size = std::min<Index>(64, codes.cols - first);
    for (Index i = 0; i < codes.rows; ++i) {
      std::uint64_t used = 0;
      std::uint64_t negative = 0;
      cover(floats, size, [&](auto tag, Index at) HWY_ATTR {
        const auto entries = hn::LoadU(tag, codes.row(i) + first + at);
        used |= bits_of(tag, hn::Ne(entries, hn::Zero(tag))) << at;
        negative |= bits_of(tag, hn::Lt(entries, hn::Zero(tag))) << at;
      });
      supports[i].used[first / 64] = used;
      supports[i].negative[first / 64] = negative;
    }
  }
}

/// Writes G_ΛΛ⁻¹ by Gauss–Jordan elimination. False if that would lose too many digits.
template <int Width>
bool invert(const Gram& gram, const Region& region, double* inverse) {
  using Row = ShortVector<Width>;
  constexpr double least_pivot = 1e-7;
  std::fill_n(inverse, Width * Width, 0.0);
  for (int i = 0; i < region.size; ++i) {
    for (int j = 0; j < region.size; ++j) {
      inverse[i * Width + j] = gram(region.atoms[i], region.atoms[j]);
    }
  }
  for (int k = 0; k < region.size; ++k) {
    const double pivot = inverse[k * Width + k];
    if (pivot < least_pivot * gram(region.atoms[k], region.atoms[k])) return false;
    double column[Width];
    for (int i = 0; i < Width; ++i) column[i] = inverse[i * Width + k];
    for (int at = 0; at < Width; at += Row::part_size) {
      const auto is_pivot = hn::Eq(hn::Iota(Row::tag, at), hn::Set(Row::tag, k));
      const auto row = hn::Mul(hn::IfThenElse(is_pivot, hn::Set(Row::tag, 1),
                                              hn::Load(Row::tag, inverse + k * Width + at)),
                               hn::Set(Row::tag, 1 / pivot));
      for (int i = 0; i < Width; ++i) {
        double* entries = inverse + i * Width + at;
        const auto kept = hn::IfThenZeroElse(is_pivot, hn::Load(Row::tag, entries));
        hn::Store(hn::NegMulAdd(hn::Set(Row::tag, column[i]), row, kept), Row::tag, entries);
      }
      hn::Store(row, Row::tag, inverse + k * Width + at);
    }
  }
  return true;
}

/// The signals of a group, sorted by the width of their regions, so that the loops over a support
/// have a fixed length. `Matrices` says what a region holds, with `rows(width)` and
/// `bool fill<Width>(region)`.
template <class Matrices>
class Sorter {
 public:
  Sorter(Matrices matrices, Index atoms, RegionTable& table)
      : matrices_(matrices),
        atoms_(atoms),
        table_(table),
        fresh_(group_size * room(largest_tabulated_support)) {}

  HWY_NOINLINE void sort(std::span<const int> signals, const SignedSupport* supports) {
    // Each pass waits for memory once, and not once a signal.
    const Region* regions[group_size];
    for (const int signal : signals) {
      regions[signal] = table_.at(RegionTable::first_slot(supports[signal]));
      __builtin_prefetch(regions[signal]);
    }
    for (const int signal : signals) {
      const Region* region = regions[signal];
      if (HWY_UNLIKELY(region->support != supports[signal])) region = find(supports[signal]);
      const int list = region->width / 4;
      members_[list][sizes_[list]++] = {region, signal};
    }
  }

  /// Hands each list to `stage.run<Width>`, and those with no usable region to `stage.give_up`.
  template <class Stage>
  HWY_INLINE void drain(Stage& stage) {
    for (const GroupMember& member : take(0)) stage.give_up(member.signal);
    stage.template run<4>(take(1));
    stage.template run<8>(take(2));
    stage.template run<12>(take(3));
    stage.template run<16>(take(4));
    fresh_used_ = 0;
  }

 private:
  Index room(int width) const { return Region::room(matrices_.rows(width) * width); }

  std::span<const GroupMember> take(int list) {
    return std::span(members_[list]).first(std::exchange(sizes_[list], 0));
  }

  HWY_NOINLINE const Region* find(const SignedSupport& support) {
    if (const Region* known = table_.find(support)) return known;
    Region& region = fresh_[fresh_used_] = {support, {}, 0, 0, 0};
    const int size = std::popcount(support.used[0]) + std::popcount(support.used[1]);
    const int width = std::max(4, (size + 3) / 4 * 4);
    if (width <= std::min<Index>(largest_tabulated_support, atoms_)) {
      list_atoms(region, width);
      const bool is_usable = width == 4    ? matrices_.template fill<4>(region)
                             : width == 8  ? matrices_.template fill<8>(region)
                             : width == 12 ? matrices_.template fill<12>(region)
                                           : matrices_.template fill<16>(region);
      if (is_usable) region.width = width;
    }
    fresh_used_ += room(region.width);
    table_.insert(region, room(region.width));
    return &region;
  }

  static void list_atoms(Region& region, int width) {
    for_each_atom(region.support.used, [&](int atom) {
      region.negative |= static_cast<int>(region.support.is_negative(atom)) << region.size;
      region.atoms[region.size++] = atom;
    });
    std::uint64_t unused = ~region.support.used[0];
    for (int i = region.size; i < width; ++i, unused &= unused - 1) {
      region.atoms[i] = std::countr_zero(unused);
    }
  }

  Matrices matrices_;
  Index atoms_;
  RegionTable& table_;
  Untouched<Region> fresh_;  // Those worked out for this group, for which the table may be full.
  Index fresh_used_ = 0;
  GroupMember members_[5][group_size];
  int sizes_[5] = {};
};

}  // namespace taskdict::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
