// The test of the optimality conditions off the support, in float32 with a bound on its error.
#if defined(TASKDICT_CPU_SCREEN_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TASKDICT_CPU_SCREEN_INL
#undef TASKDICT_CPU_SCREEN_INL
#else
#define TASKDICT_CPU_SCREEN_INL
#endif

#include <limits>

#include "backend/cpu/regions-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace taskdict::cpu::HWY_NAMESPACE {

/// The slopes D(x − Dᵀz) of some of a group's signals, each at the code that its region gives.
class Screen {
 public:
  Screen(const Gram& gram, const CodingOptions& options)
      : gram_(gram),
        options_(options),
        residuals_(group_size * gram.atom_stride()),
        slopes_(group_size * gram.entry_stride()) {}

  /// Sets the bound for signals whose norm is at most this.
  ///
  /// A region's code with the right signs has ‖r‖ ≤ ‖x‖ and ‖z‖₁ ≤ ‖x‖²/4λ, where r = x − Dᵀz. The
  /// sums for r have k + 1 terms and those for Dr have q, and each term is rounded once.
  void expect(double norm) {
    const double atom = gram_.longest_atom();
    const double code = norm * norm / (4 * options_.lambda);
    const double terms =
        (gram_.dimension() + 1) * norm + (largest_tabulated_support + 1) * (norm + atom * code);
    doubt_ = 0x1p-24 * atom * terms + std::numeric_limits<float>::min();
  }

  /// The most by which a slope is wrong.
  double doubt() const { return doubt_; }

  /// Puts a signal, padded with zeros, in a place.
  template <int Width>
  HWY_INLINE void put(int place, const float* signal, const Region& region, const float* code) {
    const Index stride = gram_.atom_stride();
    float* residual = &residuals_[place * stride];
    const float* atoms[Width];
    Floats weights[Width];
    for (int i = 0; i < Width; ++i) {
      atoms[i] = gram_.atom(0) + region.atoms[i] * stride;
      weights[i] = hn::Set(floats, code[i]);
    }
    for (Index at = 0; at < stride; at += float_lanes) {
      Floats rest = hn::Load(floats, signal + at);
      for (int i = 0; i < Width; ++i) {
        rest = hn::NegMulAdd(weights[i], hn::Load(floats, atoms[i] + at), rest);
      }
      hn::Store(rest, floats, residual + at);
    }
  }

  static constexpr int at_once = 6;

  /// Computes the slopes of `at_once` places, for two vectors of atoms at a time.
  HWY_INLINE void run(int first) {
    const Index q = gram_.dimension();
    const Index v = gram_.atoms();
    const Index stride = gram_.atom_stride();
    const Index width = gram_.entry_stride();
    const Floats bar = hn::Set(floats, static_cast<float>(options_.lambda - doubt_));
    const Floats sign_bit = hn::Set(floats, options_.nonnegative ? 0.0F : -0.0F);
    const float* residuals = &residuals_[first * stride];
    std::fill_n(&calm_[first], at_once, SignedSupport::Bits());
    for (Index atom = 0; atom < v; atom += 2 * float_lanes) {
      Floats slopes[at_once][2];
      for (auto& pair : slopes) pair[0] = pair[1] = hn::Zero(floats);
      const float* entries = gram_.entries(0) + atom;
#pragma GCC unroll 4
      for (Index j = 0; j < q; ++j, entries += width) {
        const Floats low = hn::Load(floats, entries);
        const Floats high = hn::Load(floats, entries + float_lanes);
        for (int i = 0; i < at_once; ++i) {
          const Floats weight = hn::Set(floats, residuals[i * stride + j]);
          slopes[i][0] = hn::MulAdd(weight, low, slopes[i][0]);
          slopes[i][1] = hn::MulAdd(weight, high, slopes[i][1]);
        }
      }
      float* out = &slopes_[first * width + atom];
#pragma GCC unroll 6
      for (int i = 0; i < at_once; ++i, out += width) {
        std::uint64_t calm = 0;
        for (const int half : {0, 1}) {
          hn::Store(slopes[i][half], floats, out + half * float_lanes);
          const auto below = hn::Le(hn::AndNot(sign_bit, slopes[i][half]), bar);
          calm |= bits_of(floats, below) << half * float_lanes;
        }
        calm_[first + i][atom >> 6] |= calm << (atom & 63);
      }
    }
  }

  const float* slopes(int place) const { return &slopes_[place * gram_.entry_stride()]; }
  /// The atoms whose slopes are surely within λ.
  const SignedSupport::Bits& calm(int place) const { return calm_[place]; }

 private:
  static_assert(group_size % at_once == 0);

  const Gram& gram_;
  const CodingOptions& options_;
  double doubt_ = 0;
  AlignedFloats residuals_;
  AlignedFloats slopes_;
  SignedSupport::Bits calm_[group_size];
};

}  // namespace taskdict::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
