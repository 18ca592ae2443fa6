// What each signal adds to the gradient of `Coder::back_propagate`.
#if defined(TASKDICT_CPU_CODE_GRADIENT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TASKDICT_CPU_CODE_GRADIENT_INL
#undef TASKDICT_CPU_CODE_GRADIENT_INL
#else
#define TASKDICT_CPU_CODE_GRADIENT_INL
#endif

#include "backend/cpu/restricted-inl.hpp"
#include "backend/cpu/working_set.hpp"

HWY_BEFORE_NAMESPACE();
namespace taskdict::cpu::HWY_NAMESPACE {

/// Solves for β on the support of a code, with the Gram matrix that the code was found with.
class SupportAdjoint {
 public:
  SupportAdjoint(ConstView dictionary, const ScaledDictionary& scaled, double lambda2)
      : dictionary_(dictionary),
        scaled_(scaled),
        lambda2_(lambda2),
        gram_(scaled),
        support_(scaled.atoms()) {}

  void find_terms(const float* signal, const float* code, const float* slopes, float* residual,
                  float* image, std::vector<GradientTerm>& terms) {
    const Index k = simd().nonzeros(code, scaled_.atoms(), support_.data());
    const std::span<const int> support(support_.data(), k);
    for (AlignedFloats* array : {&right_, &beta_, &ray_}) make_room(*array, k);
    make_room(atoms_, k);
    if (!solve_in_float32(support, slopes)) solve_in_float64(support, slopes);

    for (Index i = 0; i < k; ++i) {
      const int atom = support[i];
      terms.push_back({atom, beta_[i], code[atom], residual, image});
      const double power = scaled_.factor(atom) * scaled_.length(atom);
      atoms_[i] = scaled_.atom(atom);
      right_[i] = static_cast<float>(code[atom] * power);
      beta_[i] = static_cast<float>(-beta_[i] * power);
    }
    std::copy_n(signal, scaled_.dimension(), residual);
    subtract_rows(residual, atoms_.data(), right_.data(), k, scaled_.stride(), residual);
    subtract_rows(nullptr, atoms_.data(), beta_.data(), k, scaled_.stride(), image);
  }

 private:
  /// The error of β is about that of G over the least pivot.
  static constexpr float least_pivot = 0.01F;

  bool solve_in_float32(std::span<const int> support, const float* slopes) {
    const Index k = std::ssize(support);
    if (!scaled_.has_gram()) gram_.assign(support, {});
    inverse_.clear();
    for (Index i = 0; i < k; ++i) {
      hn::Store(hn::Zero(floats), floats, &right_[i / float_lanes * float_lanes]);
      if (scaled_.has_gram()) {
        const float* row = scaled_.gram(support[i]);
        for (Index j = 0; j < i; ++j) right_[j] = row[support[j]];
      } else {
        std::copy_n(gram_.row(i), i, right_.data());
      }
      const float pivot = inverse_.ray_of(right_.data(), ray_.data());
      if (!(pivot >= least_pivot)) return false;
      inverse_.add(ray_.data(), pivot);
    }
    for (Index i = 0; i < k; ++i)
      right_[i] = static_cast<float>(slopes[support[i]] / scaled_.length(support[i]));
    inverse_.minus_product(right_.data(), beta_.data());
    for (Index i = 0; i < k; ++i)
      beta_[i] = static_cast<float>(-beta_[i] / scaled_.length(support[i]));
    return true;
  }

  void solve_in_float64(std::span<const int> support, const float* slopes) {
    const std::vector<double> beta = solve_on_support(dictionary_, lambda2_, support, slopes);
    std::copy(beta.begin(), beta.end(), beta_.begin());
  }

  ConstView dictionary_;
  const ScaledDictionary& scaled_;
  double lambda2_;
  MemberGram gram_;
  SupportInverse inverse_;
  std::vector<int> support_;
  // By place in the support:
  std::vector<const float*> atoms_;
  AlignedFloats right_;
  AlignedFloats beta_;
  AlignedFloats ray_;
};

}  // namespace taskdict::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
