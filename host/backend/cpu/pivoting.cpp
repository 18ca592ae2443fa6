#include "backend/cpu/regions.hpp"

#include <numeric>

#include "core/instruction_sets.hpp"
#include "linalg/vectors.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backend/cpu/pivoting.cpp"
#include <hwy/foreach_target.h>

#include "backend/cpu/screen-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace taskdict::cpu::HWY_NAMESPACE {

/// The rows of [D_Λ s]ᵀ G_ΛΛ⁻¹, which combine to z_Λ with (x, −λ) as weights. x is padded.
struct AffineMaps {
  const Gram& gram;
  Index padded_dimension = (gram.dimension() + 3) / 4 * 4;

  Index rows(int /*width*/) const { return padded_dimension + 1; }

  template <int Width>
  bool fill(Region& region) const {
    HWY_ALIGN_MAX double inverse[Width * Width];
    if (!invert<Width>(gram, region, inverse)) return false;
    double weights[Width];
    for (Index j = 0; j <= padded_dimension; ++j) {
      for (int i = 0; i < Width; ++i) {
        weights[i] = j < padded_dimension ? gram.atom(region.atoms[i])[j]
                                          : 1 - 2 * (region.negative >> i & 1);
      }
      ShortVector<Width>::combine(inverse, weights, Width).store(region.matrix() + j * Width);
    }
    return true;
  }

  /// The slope of an atom at a region's code, in float64 throughout.
  double slope(const Region& region, const double* signal, double lambda, int atom) const {
    double sum = std::inner_product(signal, signal + gram.dimension(), gram.atom(atom), 0.0);
    for (int i = 0; i < region.size; ++i) {
      const double* column = region.matrix() + i;
      double entry = -lambda * column[padded_dimension * region.width];
      for (Index j = 0; j < gram.dimension(); ++j) entry += signal[j] * column[j * region.width];
      sum -= gram(atom, region.atoms[i]) * entry;
    }
    return sum;
  }
};

class Pivoting {
 public:
  Pivoting(const Gram& gram, const CodingOptions& options, RegionTable& table)
      : gram_(gram),
        options_(options),
        sorter_(maps_, gram.atoms(), table),
        screen_(gram, options),
        narrow_(group_size * stride_),
        wide_(group_size * stride_) {
    for (Index k = 0; k < gram.atoms(); ++k) all_.add(k, false);
  }

  std::vector<Index> solve(ConstView signals, std::span<const SignedSupport> guesses, View codes) {
    for (first_ = 0; first_ < signals.rows; first_ += group_size) {
      const int count = std::min<Index>(group_size, signals.rows - first_);
      codes_ = codes.slice(first_, count);
      load_signals(signals.slice(first_, count));
      load_supports(guesses.empty() ? nullptr : &guesses[first_]);
      std::fill_n(codes_.data, codes_.size(), 0.0F);

      const Index next = first_ + count;
      const Index ahead = std::min<Index>(group_size, signals.rows - next);
      for (int step = 0; step < most_steps && moving_count_ > 0; ++step) {
        sorter_.sort(take_moving(), supports_);
        sorter_.drain(*this);
        screen(signals.slice(next, step == 0 ? ahead : 0), codes.slice(next, ahead));
        settle();
      }
      for (const int signal : take_moving()) give_up(signal);
    }
    return std::move(left_);
  }

  /// Those whose codes have the right signs become candidates.
  template <int Width>
  HWY_NOINLINE void run(std::span<const GroupMember> members) {
    const Index terms = maps_.padded_dimension;
    const double lambda = options_.lambda;
    const int first = candidate_count_;
    int count = first;
    for (const GroupMember& member : members) {
      const double* map = member.region->matrix();
      auto code = ShortVector<Width>::combine(map, &wide_[member.signal * stride_], terms);
      code.add(-lambda, map + terms * Width);
      Candidate& candidate = candidates_[count];
      candidate.member = member;
      code.store(candidate.code);
      const std::uint64_t wrong = code.negative() ^ member.region->negative;
      wrong == 0 ? void(++count) : drop_worst(candidate, wrong);
    }
    for (int place = first; place < count; ++place) {
      const auto& [code, member] = candidates_[place];
      screen_.put<Width>(place, &narrow_[member.signal * stride_], *member.region, code);
    }
    candidate_count_ = count;
  }

  /// Leaves the support that it had reached, with entries that are all but zero.
  void give_up(int signal) {
    constexpr float tiny = std::numeric_limits<float>::min();
    for_each_atom(supports_[signal].used, [&](int atom) {
      codes_(signal, atom) = supports_[signal].is_negative(atom) ? -tiny : tiny;
    });
    left_.push_back(first_ + signal);
  }

 private:
  static constexpr int most_steps = 32;

  struct Candidate {
    float code[largest_tabulated_support];
    GroupMember member;
  };

  HWY_NOINLINE void load_signals(ConstView signals) {
    const Index stride = stride_;
    float* narrow = narrow_.data();
    double* wide = wide_.data();
    for (Index i = 0; i < signals.rows; ++i) {
      copy_floats(signals.row(i), signals.cols, narrow + i * stride);
    }
    DoubleLanes largest = hn::Zero(doubles);
    for (Index i = 0; i < signals.rows; ++i, narrow += stride, wide += stride) {
      DoubleLanes squares = hn::Zero(doubles);
      for (Index at = 0; at < stride; at += lanes) {
        const auto entries =
            hn::PromoteTo(doubles, hn::Load(hn::Rebind<float, decltype(doubles)>(), narrow + at));
        hn::Store(entries, doubles, wide + at);
        squares = hn::MulAdd(entries, entries, squares);
      }
      largest = hn::Max(largest, squares);
    }
    screen_.expect(std::sqrt(hn::GetLane(hn::SumOfLanes(doubles, largest))));
  }

  HWY_NOINLINE void load_supports(const SignedSupport* guesses) {
    moving_count_ = codes_.rows;
    std::iota(moving_, moving_ + moving_count_, 0);
    guesses == nullptr ? read_supports(codes_, supports_)
                       : void(std::copy_n(guesses, codes_.rows, supports_));
    if (!options_.nonnegative) return;
    for (SignedSupport& support : supports_) {
      for (const int word : {0, 1}) support.used[word] &= ~std::exchange(support.negative[word], 0);
    }
  }

  std::span<const int> take_moving() {
    return std::span(moving_).first(std::exchange(moving_count_, 0));
  }

  // The products leave the memory idle, so the next group is fetched meanwhile.
  HWY_NOINLINE void screen(ConstView next_signals, ConstView next_codes) {
    for (int first = 0; first < candidate_count_; first += Screen::at_once) {
      if (first + Screen::at_once <= next_signals.rows) {
        prefetch(next_signals.row(first), Screen::at_once * next_signals.cols);
        prefetch(next_codes.row(first), Screen::at_once * next_codes.cols);
      }
      screen_.run(first);
    }
  }

  HWY_NOINLINE void settle() {
    const View codes = codes_;
    const SignedSupport::Bits all = all_.used;
    for (int place = 0, count = std::exchange(candidate_count_, 0); place < count; ++place) {
      const auto& [code, member] = candidates_[place];
      const Region& region = *member.region;
      const SignedSupport::Bits steep = {
          all[0] & ~(screen_.calm(place)[0] | region.support.used[0]),
          all[1] & ~(screen_.calm(place)[1] | region.support.used[1])};
      if ((steep[0] | steep[1]) != 0 && add_steepest(member, steep, screen_.slopes(place)))
        continue;
      float* row = codes.row(member.signal);
      for (int first = 0, width = region.width; first < width; first += 4) {
        for (int i = first; i < first + 4; ++i) row[region.atoms[i]] = code[i];
      }
    }
  }

  HWY_INLINE void drop_worst(const Candidate& candidate, std::uint64_t wrong) {
    int worst = std::countr_zero(wrong);
    while ((wrong &= wrong - 1) != 0) {
      const int other = std::countr_zero(wrong);
      worst = std::abs(candidate.code[other]) > std::abs(candidate.code[worst]) ? other : worst;
    }
    const auto [region, signal] = candidate.member;
    supports_[signal].drop(region->atoms[worst]);
    moving_[moving_count_++] = signal;
  }

  // False if no slope is beyond λ after all.
  HWY_INLINE bool add_steepest(GroupMember member, const SignedSupport::Bits& steep,
                               const float* slopes) {
    const auto add_above = [&](double bar, const auto& slope_of) {
      int steepest = -1;
      bool is_negative = false;
      for_each_atom(steep, [&](int atom) {
        const double slope = slope_of(atom);
        const double size = options_.nonnegative ? slope : std::abs(slope);
        steepest = size > bar ? atom : steepest;
        is_negative = size > bar ? slope < 0 : is_negative;
        bar = std::max(bar, size);
      });
      if (steepest < 0) return false;
      supports_[member.signal].add(steepest, is_negative);
      moving_[moving_count_++] = member.signal;
      return true;
    };
    if (add_above(options_.lambda + screen_.doubt(), [&](int atom) { return slopes[atom]; }))
      return true;

    const std::span signal(&wide_[member.signal * stride_], gram_.dimension());
    return add_above(gram_.entry_threshold(options_.lambda, std::sqrt(squared_norm(signal))),
                     [&](int atom) {
                       return maps_.slope(*member.region, signal.data(), options_.lambda, atom);
                     });
  }

  const Gram& gram_;
  const CodingOptions& options_;
  const Index stride_ = gram_.atom_stride();
  const AffineMaps maps_{gram_};
  SignedSupport all_;
  Sorter<AffineMaps> sorter_;
  Screen screen_;
  std::vector<Index> left_;

  // The group, from row `first_` on. Its signals are kept padded, in both precisions.
  Index first_ = 0;
  View codes_;
  AlignedFloats narrow_;
  AlignedDoubles wide_;
  SignedSupport supports_[group_size];
  int moving_[group_size];  // The signals that have a region to try.
  int moving_count_ = 0;
  Candidate candidates_[group_size];
  int candidate_count_ = 0;
};

std::vector<Index> pivot(ConstView signals, const Gram& gram, const CodingOptions& options,
                         RegionTable& table, std::span<const SignedSupport> guesses, View codes) {
  return Pivoting(gram, options, table).solve(signals, guesses, codes);
}

}  // namespace taskdict::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace taskdict::cpu {

HWY_EXPORT(pivot);
HWY_EXPORT(read_supports);

std::vector<Index> code_by_pivoting(ConstView signals, const Gram& gram,
                                    const CodingOptions& options, RegionTable& table,
                                    std::span<const SignedSupport> guesses, View codes) {
  return HWY_DYNAMIC_DISPATCH(pivot)(signals, gram, options, table, guesses, codes);
}

std::vector<SignedSupport> supports_of(ConstView codes) {
  std::vector<SignedSupport> supports(codes.rows);
  HWY_DYNAMIC_DISPATCH(read_supports)(codes, supports.data());
  return supports;
}

}  // namespace taskdict::cpu
#endif
