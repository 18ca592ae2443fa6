// One signal on its way through the rounds of working_set.hpp.
#if defined(TASKDICT_CPU_ROUNDS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TASKDICT_CPU_ROUNDS_INL
#undef TASKDICT_CPU_ROUNDS_INL
#else
#define TASKDICT_CPU_ROUNDS_INL
#endif

#include <numeric>

#include "backend/cpu/restricted-inl.hpp"
#include "backend/cpu/working_set.hpp"

HWY_BEFORE_NAMESPACE();
namespace taskdict::cpu::HWY_NAMESPACE {

/// Finds the atoms whose slopes are nearest to their thresholds, or furthest past them.
class Shortlist {
 public:
  Shortlist(const ScaledDictionary& dictionary, bool nonnegative)
      : dictionary_(dictionary), nonnegative_(nonnegative), excess_(dictionary.width()) {}

  /// Lists about `wanted` atoms, and none of `excluded`. The slopes are `scale` · `slopes`, and
  /// the thresholds `level` · shortness. Returns a bar that no other atom's excess passes.
  float draw_up(const float* slopes, float scale, float level, std::span<const int> excluded,
                Index wanted) {
    const Index width = dictionary_.width();
    const Floats sign_bit = hn::Set(floats, nonnegative_ ? 0.0F : -0.0F);
    const float* shortness = dictionary_.shortness();
    float* excess = excess_.data();
    for (Index j = 0; j < width; j += float_lanes) {
      const Floats size = hn::AndNot(sign_bit, hn::Load(floats, slopes + j));
      const Floats threshold = hn::Mul(hn::Set(floats, level), hn::Load(floats, shortness + j));
      hn::Store(hn::MulSub(size, hn::Set(floats, scale), threshold), floats, excess + j);
    }
    std::fill(excess + dictionary_.atoms(), excess + width, -HUGE_VALF);
    for (const int atom : excluded) excess[atom] = -HUGE_VALF;

    const float bar = bar_for(wanted);
    atoms_.clear();
    for (Index first = 0; first < width; first += 32) {
      std::uint64_t found = 0;
      for (Index j = 0; j < 32; j += float_lanes)
        found |= bits_of(floats, hn::Gt(hn::Load(floats, excess + first + j), hn::Set(floats, bar)))
                 << j;
      for (; found != 0; found &= found - 1) atoms_.push_back(first + std::countr_zero(found));
    }
    return bar;
  }

  std::span<const int> atoms() const { return atoms_; }

 private:
  // By bisection, on the maxima of a few times as many groups of atoms as are wanted.
  float bar_for(Index wanted) {
    const Index width = dictionary_.width();
    const Index groups = std::min(width, round_up(6 * wanted, 32));
    make_room(maxima_, groups);
    float* maxima = maxima_.data();
    std::copy_n(excess_.data(), groups, maxima);
    for (Index first = groups; first < width; first += groups) {
      const float* part = &excess_[first];
      for (Index j = 0, end = std::min(groups, width - first); j < end; j += float_lanes)
        hn::Store(hn::Max(hn::Load(floats, maxima + j), hn::Load(floats, part + j)), floats,
                  maxima + j);
    }
    float low = -2;
    float high = 2;
    for (int halving = 0; halving < 20; ++halving) {
      const float middle = (low + high) / 2;
      Index count = 0;
      for (Index j = 0; j < groups; j += float_lanes)
        count +=
            hn::CountTrue(floats, hn::Gt(hn::Load(floats, maxima + j), hn::Set(floats, middle)));
      if (count <= wanted && 8 * count >= 7 * wanted) return middle;
      (count > wanted ? low : high) = middle;
    }
    return low;
  }

  const ScaledDictionary& dictionary_;
  bool nonnegative_;
  AlignedFloats excess_;
  AlignedFloats maxima_;
  std::vector<int> atoms_;
};

class SignalRounds {
 public:
  enum class Outcome { solved, needs_screening, needs_float64 };

  /// Estimates of all slopes: `scale` · `values`, each within `doubt` of the truth.
  struct Screening {
    const float* values;
    float scale;
    float doubt;
  };

  SignalRounds(const ScaledDictionary& dictionary, const CodingOptions& options)
      : dictionary_(dictionary),
        options_(options),
        gram_(dictionary),
        signal_(dictionary.stride()),
        residual_(dictionary.stride()) {}

  void begin(const float* signal, const float* guess) {
    const Index q = dictionary_.dimension();
    const double norm = std::sqrt(simd().wide_dot(signal, signal, q));
    norm_ = norm > 0 ? norm : 1;
    const double scale = 1 / norm_;
    for (Index j = 0; j < q; ++j) signal_[j] = signal[j] * scale;
    level_ = static_cast<float>(std::min(options_.lambda / (norm_ * dictionary_.longest()), 1e30));
    rounds_ = 0;
    wanted_ = 32;
    problem_.inverse.clear();
    if (!takes_all()) members_.clear();
    support_.clear();
    if (guess != nullptr) start_from(guess);
  }

  /// The code so far.
  std::span<const int> support() const { return support_; }
  const float* values() const { return problem_.values.data(); }

  /// x − Uᵀw, padded with zeros.
  const double* residual() {
    const Index k = std::ssize(support_);
    make_room(weights_, k);
    for (Index i = 0; i < k; ++i)
      weights_[i] = problem_.values[i] * dictionary_.factor(support_[i]);
    subtract_atoms<8>(0);
    return residual_.data();
  }

  Outcome advance(const Screening& screening, Shortlist& shortlist) {
    const bool has_guess = rounds_++ == 0 && !support_.empty();
    const float bar = takes_all() ? take_all(screening) : choose_members(screening, shortlist);
    if (std::ssize(members_) > most_members || rounds_ > most_rounds) return Outcome::needs_float64;
    if (has_guess && !take_guess()) {
      problem_.inverse.clear();
      support_.clear();
      return Outcome::needs_screening;
    }
    problem_.changes = 0;
    problem_.moved = 0;
    if (has_guess) take_newton_step(screening.doubt);

    bool is_refined = false;
    for (int refinements = 0;; ++refinements) {
      const Index changes = problem_.changes;
      const bool has_descended = descend();
      if (!has_descended || refinements == most_refinements) return Outcome::needs_float64;
      if (bar + screening.doubt + 1.25F * problem_.moved > 0) break;
      if (is_refined && problem_.changes == changes) return Outcome::solved;
      // The first step's size is about the relative error of M, so what it leaves is the square.
      is_refined = take_newton_step(screening.doubt) <= (refinements < 2 ? 2e-5F : 3e-7F);
    }
    if (problem_.changes == 0) wanted_ *= 2;  // More atoms are in doubt than were members.
    return Outcome::needs_screening;
  }

  /// In the units of the dictionary. That of a signal that is not solved is a guess.
  void write(Outcome outcome, std::vector<CodeEntry>& code) const {
    code.clear();
    for (std::size_t i = 0; i < support_.size(); ++i) {
      const double value = outcome == Outcome::solved ? refined_[i] : problem_.values[i];
      code.push_back(
          {support_[i], static_cast<float>(value * norm_ / dictionary_.length(support_[i]))});
    }
  }

 private:
  static constexpr Index most_members = 4096;
  static constexpr int most_rounds = 40;
  static constexpr int most_refinements = 12;

  /// Whether all atoms are members. Up to this size, that is cheaper than choosing them.
  bool takes_all() const { return dictionary_.has_gram() && dictionary_.atoms() <= 384; }

  // A guess that is far from any code would take longer to undo than it saves.
  void start_from(const float* guess) {
    make_room(problem_.values, dictionary_.dimension());
    for (int atom = 0; atom < dictionary_.atoms(); ++atom) {
      if (guess[atom] == 0 || (options_.nonnegative && guess[atom] < 0)) continue;
      const double value = guess[atom] * dictionary_.length(atom) / norm_;
      if (std::ssize(support_) == dictionary_.dimension() || !(std::abs(value) < 16))
        return support_.clear();
      problem_.values[support_.size()] = static_cast<float>(value);
      support_.push_back(atom);
    }
  }

  bool take_guess() {
    for (std::size_t i = 0; i < support_.size(); ++i) {
      const int member = takes_all() ? support_[i] : static_cast<int>(i);
      const float value = problem_.values[i];
      if (problem_.join(member, row_of(member), std::copysign(1.0F, value), value) == 0)
        return false;
    }
    return true;
  }

  const float* row_of(int member) {
    return takes_all() ? dictionary_.gram(member) : gram_.row(member);
  }

  /// A slope must pass its threshold by more than float32 rounds it.
  float entry_threshold(int atom) const {
    return level_ * dictionary_.shortness()[atom] * (1 + 2e-7F) + 1e-9F;
  }

  void resize_problem() {
    const Index size = std::ssize(members_);
    problem_.width = round_up(size, float_lanes);
    for (AlignedFloats* array : {&problem_.slopes, &problem_.thresholds, &problem_.own_thresholds})
      make_room(*array, size);
    for (Index j = size; j < problem_.width; ++j) {
      problem_.slopes[j] = 0;
      problem_.thresholds[j] = HUGE_VALF;
    }
  }

  // Returns the bar of the atoms that are no members, as `choose_members` does.
  float take_all(const Screening& screening) {
    const Index v = dictionary_.atoms();
    if (members_.empty()) {
      members_.resize(v);
      std::iota(members_.begin(), members_.end(), 0);
      resize_problem();
    }
    std::copy_n(screening.values, v, problem_.slopes.data());
    float* own = problem_.own_thresholds.data();
    for (int atom = 0; atom < v; ++atom) own[atom] = entry_threshold(atom);
    std::copy_n(own, v, problem_.thresholds.data());
    return -HUGE_VALF;
  }

  // −1 if it is none. A search that never stops early vectorises.
  int member_of(int atom) const {
    int found = 0;
    for (int j = 0, size = static_cast<int>(members_.size()); j < size; ++j)
      found += members_[j] == atom ? j + 1 : 0;
    return found - 1;
  }

  // The support comes first, and then the members that stay, whose block of G is known.
  float choose_members(const Screening& screening, Shortlist& shortlist) {
    const Index k = problem_.size();
    const float bar = shortlist.draw_up(screening.values, screening.scale, level_, support_,
                                        std::max<Index>(wanted_, k / 2));
    earlier_.assign(problem_.members.begin(), problem_.members.begin() + k);
    std::vector<int>& chosen = scratch_members_;
    chosen = support_;
    for (const int atom : shortlist.atoms()) {
      const int old = dictionary_.has_gram() ? -1 : member_of(atom);
      chosen.push_back(atom);
      if (old < 0) continue;
      std::swap(chosen[earlier_.size()], chosen.back());
      earlier_.push_back(old);
    }
    std::swap(members_, chosen);
    if (std::ssize(members_) > most_members) return bar;

    gram_.assign(members_, earlier_);
    resize_problem();
    for (std::size_t j = 0; j < members_.size(); ++j) {
      problem_.slopes[j] = screening.scale * screening.values[members_[j]];
      problem_.thresholds[j] = problem_.own_thresholds[j] = entry_threshold(members_[j]);
    }
    for (int i = 0; i < k; ++i) {
      problem_.members[i] = i;
      problem_.rows[i] = gram_.row(i);
      problem_.slopes[i] = problem_.signs[i] * problem_.own_thresholds[i];
      problem_.thresholds[i] = HUGE_VALF;
    }
    return bar;
  }

  bool descend() {
    const bool has_ended = problem_.descend(options_.nonnegative,
                                            [this](int member) HWY_ATTR { return row_of(member); });
    support_.resize(problem_.size());
    for (Index i = 0; i < problem_.size(); ++i) support_[i] = members_[problem_.members[i]];
    return has_ended;
  }

  // Computes in float64 the slopes of the support and of the members that may be about to join it,
  // and steps to the minimum that they imply. Returns the step's size beside the code's.
  float take_newton_step(float doubt) {
    const Index k = problem_.size();
    residual();
    refresh_near_slopes(2 * doubt + 1e-4F);
    if (k == 0) return 0;
    make_room(misses_, k);
    make_room(refined_, k);
    std::fill_n(&misses_[k], float_lanes, 0.0F);
    for (Index i = 0; i < k; ++i) {
      const double inverse = 1 / dictionary_.length(support_[i]);
      const double slope =
          exact_slope(support_[i]) - options_.lambda2 * inverse * inverse * problem_.values[i];
      problem_.slopes[problem_.members[i]] = static_cast<float>(slope);
      misses_[i] =
          static_cast<float>(problem_.signs[i] * options_.lambda / norm_ * inverse - slope);
    }
    problem_.inverse.minus_product(misses_.data(), problem_.step.data());
    problem_.moved += std::sqrt(std::abs(padded_dot(misses_.data(), problem_.step.data(), k)));
    float largest_step = 0;
    float largest_value = 0;
    for (Index i = 0; i < k; ++i) {
      refined_[i] = double{problem_.values[i]} + problem_.step[i];
      largest_step = std::max(largest_step, std::abs(problem_.step[i]));
      largest_value = std::max(largest_value, std::abs(problem_.values[i]));
    }
    problem_.walk();
    const bool is_sound = problem_.size() == k && std::isfinite(problem_.moved);
    return is_sound ? largest_step / largest_value : HUGE_VALF;
  }

  void refresh_near_slopes(float margin) {
    const Floats sign_bit = hn::Set(floats, options_.nonnegative ? 0.0F : -0.0F);
    for (Index first = 0; first < problem_.width; first += float_lanes) {
      const Floats size = hn::AndNot(sign_bit, hn::Load(floats, &problem_.slopes[first]));
      const auto is_near = hn::Gt(hn::Add(size, hn::Set(floats, margin)),
                                  hn::Load(floats, &problem_.thresholds[first]));
      for (std::uint64_t found = bits_of(floats, is_near); found != 0; found &= found - 1) {
        const Index member = first + std::countr_zero(found);
        problem_.slopes[member] = static_cast<float>(exact_slope(members_[member]));
      }
    }
  }

  HWY_INLINE static DoubleLanes widened(const float* entries) {
    return hn::PromoteTo(doubles, hn::Load(hn::Rebind<float, decltype(doubles)>(), entries));
  }

  // uⱼ · residual
  double exact_slope(int atom) const {
    constexpr int parts = std::min<Index>(4, 16 / lanes);
    const float* entries = dictionary_.atom(atom);
    DoubleLanes sums[parts];
    std::ranges::fill(sums, hn::Zero(doubles));
    for (Index at = 0, end = dictionary_.stride(); at < end; at += parts * lanes) {
      for (int j = 0; j < parts; ++j) {
        sums[j] = hn::MulAdd(widened(entries + at + j * lanes),
                             hn::Load(doubles, &residual_[at + j * lanes]), sums[j]);
      }
    }
    for (int j = 1; j < parts; ++j) sums[0] = hn::Add(sums[0], sums[j]);
    return dictionary_.factor(atom) * hn::GetLane(hn::SumOfLanes(doubles, sums[0]));
  }

  template <int N>
  void subtract_atoms(Index at) {
    for (const Index end = dictionary_.stride(); at + N * lanes <= end; at += N * lanes) {
      DoubleLanes sums[N];
      for (int j = 0; j < N; ++j) sums[j] = hn::Load(doubles, &signal_[at + j * lanes]);
      for (std::size_t i = 0; i < support_.size(); ++i) {
        const DoubleLanes weight = hn::Set(doubles, weights_[i]);
        const float* entries = dictionary_.atom(support_[i]) + at;
        for (int j = 0; j < N; ++j)
          sums[j] = hn::NegMulAdd(weight, widened(entries + j * lanes), sums[j]);
      }
#pragma GCC unroll 8
      for (int j = 0; j < N; ++j) hn::Store(sums[j], doubles, &residual_[at + j * lanes]);
    }
    if constexpr (N * lanes > 16) subtract_atoms<N / 2>(at);
  }

  const ScaledDictionary& dictionary_;
  const CodingOptions& options_;
  RestrictedProblem problem_;
  MemberGram gram_;
  double norm_ = 1;  // ‖x‖
  float level_ = 0;  // The threshold of the longest atom.
  int rounds_ = 0;
  Index wanted_ = 0;  // Members beside the support.
  AlignedDoubles signal_;
  AlignedDoubles residual_;
  std::vector<int> members_;  // Their atoms.
  std::vector<int> scratch_members_;
  std::vector<int> earlier_;
  // By place in the support:
  std::vector<int> support_;
  std::vector<double> weights_;
  std::vector<double> refined_;  // The code after the last Newton step, before it is rounded.
  AlignedFloats misses_;
};

}  // namespace taskdict::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
