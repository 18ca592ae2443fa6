// The elastic net restricted to a working set, in float32 and in the units of ScaledDictionary.
#if defined(TASKDICT_CPU_RESTRICTED_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TASKDICT_CPU_RESTRICTED_INL
#undef TASKDICT_CPU_RESTRICTED_INL
#else
#define TASKDICT_CPU_RESTRICTED_INL
#endif

#include <bit>
#include <cmath>
#include <utility>

#include "backend/cpu/lanes-inl.hpp"
#include "backend/cpu/scaled_dictionary.hpp"

HWY_BEFORE_NAMESPACE();
namespace taskdict::cpu::HWY_NAMESPACE {

/// Makes room for `size` entries and a vector of padding, and keeps the old ones.
template <class Array>
HWY_INLINE void make_room(Array& array, Index size) {
  if (std::ssize(array) < size + 16) array.resize(size + size / 2 + 16);
}

/// out = base − Σᵢ weights[i] · rows[i], over whole vectors from `at` on. A null base is zero. Each
/// strip of N vectors stays in registers while the rows go by.
template <int N = 8>
void subtract_rows(const float* base, const float* const* rows, const float* weights, Index count,
                   Index width, float* out, Index at = 0) {
  for (; at + (N - 1) * float_lanes < width; at += N * float_lanes) {
    Floats sums[N];
    for (int j = 0; j < N; ++j)
      sums[j] = base == nullptr ? hn::Zero(floats) : hn::Load(floats, base + at + j * float_lanes);
    for (Index i = 0; i < count; ++i) {
      const Floats weight = hn::Set(floats, weights[i]);
      for (int j = 0; j < N; ++j)
        sums[j] = hn::NegMulAdd(weight, hn::Load(floats, rows[i] + at + j * float_lanes), sums[j]);
    }
#pragma GCC unroll 8
    for (int j = 0; j < N; ++j) hn::Store(sums[j], floats, out + at + j * float_lanes);
  }
  if constexpr (N > 1) {
    if (at < width) subtract_rows<N - 1>(base, rows, weights, count, width, out, at);
  }
}

HWY_INLINE float sum_of(Floats parts) {
  return hn::GetLane(hn::SumOfLanes(floats, parts));
}

/// Over whole vectors.
HWY_INLINE float padded_dot(const float* a, const float* b, Index size) {
  Floats sums = hn::Zero(floats);
  for (Index j = 0; j < size; j += float_lanes)
    sums = hn::MulAdd(hn::Load(floats, a + j), hn::Load(floats, b + j), sums);
  return sum_of(sums);
}

/// M = (G_ΛΛ)⁻¹ for a support Λ of k atoms. An atom joins or leaves by an update of rank one, with
/// no substitution. Errors add up, so M only proposes steps, and the slopes judge them.
class SupportInverse {
 public:
  Index size() const { return size_; }
  void clear() { size_ = 0; }

  /// out = −M · vector, padded with zeros.
  void minus_product(const float* vector, float* out) const {
    subtract_rows(nullptr, rows_.data(), vector, size_, size_, out);
  }

  /// With g the atom's column of G_ΛΛ, `ray` gets (−Mg, 1): the move of the code that raises the
  /// atom's entry by 1 and keeps the support's slopes. Returns its squared G-norm, 1 − gᵀMg.
  float ray_of(const float* column, float* ray) const {
    minus_product(column, ray);
    const float pivot = 1 + padded_dot(column, ray, size_);
    if (size_ % float_lanes == 0) hn::Store(hn::Zero(floats), floats, ray + size_);
    ray[size_] = 1;
    return pivot;
  }

  void add(const float* ray, float pivot) {
    if (size_ == stride_) grow();
    if (size_ % float_lanes == 0) {
      for (Index i = 0; i < size_; ++i) hn::Store(hn::Zero(floats), floats, rows_[i] + size_);
    }
    for (Index j = 0; j <= size_; j += float_lanes)
      hn::Store(hn::Zero(floats), floats, rows_[size_] + j);
    ++size_;
    add_outer_product(ray, 1 / pivot);
  }

  /// The last atom takes the place. `step` becomes the nearest move that leaves the atom alone.
  void drop(Index place, float* step, float* scratch) {
    const Index last = size_ - 1;
    std::copy_n(rows_[place], round_up(size_, float_lanes), scratch);
    const float scale = -1 / scratch[place];
    const float share = scale * step[place];
    for (Index i = 0; i < size_; ++i) step[i] += share * scratch[i];
    add_outer_product(scratch, scale);
    std::swap(rows_[place], rows_[last]);
    for (Index i = 0; i < last; ++i) {
      rows_[i][place] = rows_[i][last];
      rows_[i][last] = 0;
    }
    size_ = last;
  }

 private:
  template <int N = 6>
  void add_outer_product(const float* vector, float scale, Index at = 0) {
    const Index size = size_;
    float* const* rows = rows_.data();
    for (; at + (N - 1) * float_lanes < size; at += N * float_lanes) {
      Floats parts[N];
      for (int j = 0; j < N; ++j)
        parts[j] = hn::Mul(hn::Set(floats, scale), hn::Load(floats, vector + at + j * float_lanes));
      for (Index i = 0; i < size; ++i) {
        const Floats weight = hn::Set(floats, vector[i]);
        float* row = rows[i] + at;
        for (int j = 0; j < N; ++j, row += float_lanes)
          hn::Store(hn::MulAdd(weight, parts[j], hn::Load(floats, row)), floats, row);
      }
    }
    if constexpr (N > 1) {
      if (at < size) add_outer_product<N - 1>(vector, scale, at);
    }
  }

  void grow() {
    stride_ = 2 * stride_ + 48;
    AlignedFloats larger(stride_ * stride_);
    rows_.resize(stride_);
    for (Index i = 0; i < stride_; ++i) {
      if (i < size_) std::copy_n(rows_[i], size_, &larger[i * stride_]);
      rows_[i] = &larger[i * stride_];
    }
    entries_ = std::move(larger);
  }

  Index size_ = 0;
  Index stride_ = 0;
  AlignedFloats entries_;
  std::vector<float*> rows_;  // Each is padded with zeros to whole vectors.
};

/// The rows of G among the members of a working set.
class MemberGram {
 public:
  explicit MemberGram(const ScaledDictionary& dictionary) : dictionary_(dictionary) {}

  /// `earlier` has, for each of the first members, its place in the last working set.
  void assign(std::span<const int> members, std::span<const int> earlier) {
    members_ = members;
    const Index size = std::ssize(members);
    const Index old_stride = std::exchange(stride_, round_up(size, 16));
    if (!dictionary_.has_gram()) std::swap(entries_, old_entries_);
    make_room(entries_, size * stride_);
    if (dictionary_.has_gram()) return;

    for (Index i = 0; i < std::ssize(earlier); ++i) {
      const float* old_row = &old_entries_[earlier[i] * old_stride];
      for (Index j = 0; j < std::ssize(earlier); ++j)
        entries_[i * stride_ + j] = old_row[earlier[j]];
    }
    for (Index i = std::ssize(earlier); i < size; i += tile_rows) {
      for (Index j = 0; j < std::min(i + tile_rows, size); j += tile_cols) fill_tile(i, j);
    }
    for (Index i = 0; i < size; ++i) {
      entries_[i * stride_ + i] = 1;
      std::fill(&entries_[i * stride_ + size], &entries_[(i + 1) * stride_], 0.0F);
    }
  }

  /// Padded with zeros. Most members never join the support, so a row of G is read only now.
  const float* row(Index member) {
    float* entries = &entries_[member * stride_];
    if (!dictionary_.has_gram()) return entries;
    const float* whole = dictionary_.gram(members_[member]);
    for (std::size_t j = 0; j < members_.size(); ++j) entries[j] = whole[members_[j]];
    std::fill(entries + members_.size(), entries + stride_, 0.0F);
    return entries;
  }

 private:
  static constexpr int tile_rows = 3;
  static constexpr int tile_cols = 4;

  void fill_tile(Index top, Index left) {
    const auto clamped = [last = std::ssize(members_) - 1](Index i) { return std::min(i, last); };
    const float* down[tile_rows];
    const float* across[tile_cols];
    for (int i = 0; i < tile_rows; ++i) down[i] = dictionary_.atom(members_[clamped(top + i)]);
    for (int j = 0; j < tile_cols; ++j) across[j] = dictionary_.atom(members_[clamped(left + j)]);
    Floats sums[tile_rows][tile_cols];
    for (auto& line : sums) std::ranges::fill(line, hn::Zero(floats));
    for (Index at = 0, end = dictionary_.stride(); at < end; at += float_lanes) {
      Floats parts[tile_rows];
      for (int i = 0; i < tile_rows; ++i) parts[i] = hn::Load(floats, down[i] + at);
      for (int j = 0; j < tile_cols; ++j) {
        const Floats part = hn::Load(floats, across[j] + at);
        for (int i = 0; i < tile_rows; ++i) sums[i][j] = hn::MulAdd(parts[i], part, sums[i][j]);
      }
    }
#pragma GCC unroll 12
    for (int entry = 0; entry < tile_rows * tile_cols; ++entry) {
      const Index i = clamped(top + entry / tile_cols);
      const Index j = clamped(left + entry % tile_cols);
      const double scale = dictionary_.factor(members_[i]) * dictionary_.factor(members_[j]);
      entries_[i * stride_ + j] = entries_[j * stride_ + i] =
          static_cast<float>(scale * sum_of(sums[entry / tile_cols][entry % tile_cols]));
    }
  }

  const ScaledDictionary& dictionary_;
  std::span<const int> members_;
  Index stride_ = 0;
  AlignedFloats entries_;
  AlignedFloats old_entries_;
};

/// The steps of `ActiveSet` among the members of a working set.
struct RestrictedProblem {
  /// Below this, the errors of M are too large to be refined away.
  static constexpr float least_pivot = 2e-4F;

  // By member, padded to whole vectors:
  Index width = 0;
  AlignedFloats slopes;
  AlignedFloats thresholds;  ///< Infinite on the support, and for the padding.
  AlignedFloats own_thresholds;

  // By place in the support:
  SupportInverse inverse;
  std::vector<int> members;
  std::vector<const float*> rows;  ///< Of G, by member.
  AlignedFloats values;
  AlignedFloats signs;
  AlignedFloats step;  ///< The way to the minimum on the support.

  Index changes = 0;  ///< Of the support, since the caller cleared this.
  float moved = 0;    ///< No slope of any atom has changed by more, likewise.

  Index size() const { return inverse.size(); }

  /// Adds a member to the support, and sets `step` to its ray. Returns the pivot; if that is too
  /// small, nothing has changed.
  float join(int member, const float* row, float sign, float value) {
    const Index k = size();
    if (k == capacity_) reserve(2 * k + 48);
    hn::Store(hn::Zero(floats), floats, &scratch_[k / float_lanes * float_lanes]);
    for (Index i = 0; i < k; ++i) scratch_[i] = row[members[i]];
    const float pivot = inverse.ray_of(scratch_.data(), step.data());
    if (!(pivot >= least_pivot)) return 0;
    inverse.add(step.data(), pivot);
    members[k] = member;
    rows[k] = row;
    values[k] = value;
    signs[k] = sign;
    thresholds[member] = HUGE_VALF;
    ++changes;
    return pivot;
  }

  /// Takes the `step`, and drops each atom whose entry reaches zero on the way.
  void walk() {
    const float* taken = step.data();
    if (is_blocked()) {
      walk_past_zeros();
      taken = taken_.data();
    } else {
      for (Index i = 0; i < size(); i += float_lanes) {
        hn::Store(hn::Add(hn::Load(floats, &values[i]), hn::Load(floats, &step[i])), floats,
                  &values[i]);
      }
    }
    subtract_rows(slopes.data(), rows.data(), taken, size(), width, slopes.data());
  }

  /// From the minimum on the support to that on the working set. False if float32 cannot do it.
  template <class RowOf>
  bool descend(bool nonnegative, const RowOf& row_of) {
    for (Index steps_left = 20 + 4 * width; steps_left > 0; --steps_left) {
      const int member = steepest(nonnegative);
      if (member < 0) return true;
      const float excess = std::abs(slopes[member]) - thresholds[member];
      const float sign = std::copysign(1.0F, slopes[member]);
      const float pivot = join(member, row_of(member), sign, 0);
      if (pivot == 0) return false;
      const Floats length = hn::Set(floats, sign * excess / pivot);
      for (Index i = 0; i < size(); i += float_lanes)
        hn::Store(hn::Mul(length, hn::Load(floats, &step[i])), floats, &step[i]);
      moved += excess / std::sqrt(pivot);
      walk();
    }
    return false;
  }

 private:
  void reserve(Index count) {
    capacity_ = count;
    make_room(members, count);
    make_room(rows, count);
    for (AlignedFloats* array : {&values, &signs, &step, &taken_, &scratch_})
      make_room(*array, count);
  }

  bool is_blocked() const {
    std::uint64_t found = 0;
    for (Index i = 0; i < size(); i += float_lanes) {
      const Floats end = hn::Add(hn::Load(floats, &values[i]), hn::Load(floats, &step[i]));
      const auto crosses = hn::Le(hn::Mul(end, hn::Load(floats, &signs[i])), hn::Zero(floats));
      found |= bits_of(floats, crosses) & ((1U << std::min(size() - i, float_lanes)) - 1);
    }
    return found != 0;
  }

  // Leaves in `taken_` how far each atom that stays has gone.
  void walk_past_zeros() {
    std::fill_n(taken_.begin(), size(), 0.0F);
    for (;;) {
      Index blocked = -1;
      float reach = 1;
      for (Index i = 0; i < size(); ++i) {
        if ((values[i] + step[i]) * signs[i] > 0) continue;
        const float crossing = values[i] * signs[i] > 0 ? -values[i] / step[i] : 0;
        if (crossing <= reach) {
          reach = crossing;
          blocked = i;
        }
      }
      for (Index i = 0; i < size(); ++i) {
        values[i] += reach * step[i];
        taken_[i] += reach * step[i];
        step[i] *= 1 - reach;
      }
      if (blocked < 0) return;
      leave(blocked);
    }
  }

  void leave(Index place) {
    const float taken = taken_[place] - values[place];
    subtract_rows(slopes.data(), &rows[place], &taken, 1, width, slopes.data());
    thresholds[members[place]] = own_thresholds[members[place]];
    inverse.drop(place, step.data(), scratch_.data());
    const Index last = size();
    members[place] = members[last];
    rows[place] = rows[last];
    for (AlignedFloats* array : {&values, &signs, &step, &taken_}) (*array)[place] = (*array)[last];
    ++changes;
  }

  // The member whose slope is furthest past its threshold, or −1. The bits of an excess above zero
  // order it, and the last of them make room for the member's number.
  int steepest(bool nonnegative) const {
    const hn::RebindToSigned<decltype(floats)> ints;
    const int mask = static_cast<int>(std::bit_ceil(static_cast<unsigned>(width))) - 1;
    const Floats sign_bit = hn::Set(floats, nonnegative ? 0.0F : -0.0F);
    auto numbers = hn::Iota(ints, 0);
    auto best = hn::Zero(ints);
    for (Index j = 0; j < width; j += float_lanes) {
      const Floats excess = hn::Sub(hn::AndNot(sign_bit, hn::Load(floats, &slopes[j])),
                                    hn::Load(floats, &thresholds[j]));
      best = hn::Max(best,
                     hn::Or(hn::AndNot(hn::Set(ints, mask), hn::BitCast(ints, excess)), numbers));
      numbers = hn::Add(numbers, hn::Set(ints, float_lanes));
    }
    const int key = hn::GetLane(hn::MaxOfLanes(ints, best));
    return key > mask ? key & mask : -1;
  }

  Index capacity_ = 0;
  AlignedFloats taken_;
  AlignedFloats scratch_;
};

}  // namespace taskdict::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
