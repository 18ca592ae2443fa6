#include "backend/cpu/operations.hpp"

#include <numeric>

#include "core/instruction_sets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backend/cpu/region_gradient.cpp"
#include <hwy/foreach_target.h>

#include "backend/cpu/regions-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace taskdict::cpu::HWY_NAMESPACE {

/// G_ΛΛ⁻¹
struct Inverses {
  const Gram& gram;

  static Index rows(int width) { return width; }

  template <int Width>
  bool fill(Region& region) const {
    return invert<Width>(gram, region, region.matrix());
  }
};

class RegionGradient {
 public:
  RegionGradient(const Forward& forward, const float* sum_slope, const Gram& gram,
                 RegionTable& table)
      : forward_(forward),
        sum_slope_(sum_slope),
        gram_(gram),
        sorter_({gram}, gram.atoms(), table),
        signals_(group_size * stride_),
        sum_(gram.atoms() * stride_) {
    std::iota(everyone_, everyone_ + group_size, 0);
  }

  std::vector<Index> add_up(const Piece& piece, View gradient, View signal_slopes) {
    keeps_images_ = signal_slopes.rows > 0;
    const Index end = piece.first + piece.count;
    for (first_ = piece.first; first_ < end; first_ += group_size) {
      const int count = std::min<Index>(group_size, end - first_);
      for (int i = 0; i < count; ++i) {
        copy_floats(forward_.signals.row(first_ + i), gradient.cols, &signals_[i * stride_]);
      }
      read_supports(forward_.codes.slice(first_, count), supports_);
      sorter_.sort(std::span(everyone_).first(count), supports_);
      sorter_.drain(*this);
      for (int i = 0; keeps_images_ && i < count; ++i) {
        copy_floats(&signals_[i * stride_], gradient.cols, signal_slopes.row(first_ + i));
      }
    }
    for (Index k = 0; k < gradient.rows; ++k) {
      std::copy_n(&sum_[k * stride_], gradient.cols, gradient.row(k));
    }
    return std::move(left_);
  }

  template <int Width>
  HWY_NOINLINE void run(std::span<const GroupMember> members) {
    // Each pass reads what the one before wrote long enough ago not to wait for it.
    const int count = std::ssize(members);
    for (int i = 0; i < count; ++i) gather<Width>(members[i], terms_[i]);
    for (int i = 0; i < count; ++i) solve<Width>(members[i], terms_[i]);
    for (int i = 0; i < count; ++i) accumulate<Width>(members[i], terms_[i]);
  }

  void give_up(int signal) { left_.push_back(first_ + signal); }

 private:
  // On the support.
  struct alignas(64) Terms {
    float code[largest_tabulated_support];
    float sum_slope[largest_tabulated_support];
    float beta[largest_tabulated_support];
  };

  template <int Width>
  HWY_INLINE void gather(GroupMember member, Terms& terms) const {
    const float* code = forward_.codes.row(first_ + member.signal);
    for (int i = 0; i < Width; ++i) {
      const int atom = member.region->atoms[i];
      terms.code[i] = code[atom];
      terms.sum_slope[i] = sum_slope_[atom];
    }
  }

  // β = G_ΛΛ⁻¹ (weight · activation′(z) ⊙ sum_slope)
  template <int Width>
  HWY_INLINE void solve(GroupMember member, Terms& terms) const {
    using Vector = ShortVector<Width>;
    const hn::Rebind<float, decltype(Vector::tag)> tag;
    const bool squashes = forward_.activation == Activation::atan;
    const auto weight = hn::Set(
        tag, forward_.segments.weights[first_ + member.signal] * (squashes ? two_over_pi : 1));
    HWY_ALIGN_MAX double slopes[Width];
    for (int at = 0; at < Width; at += Vector::part_size) {
      const auto code = hn::Load(tag, terms.code + at);
      auto slope = hn::Mul(weight, hn::Load(tag, terms.sum_slope + at));
      if (squashes) slope = hn::Div(slope, hn::MulAdd(code, code, hn::Set(tag, 1)));
      hn::Store(hn::PromoteTo(Vector::tag, slope), Vector::tag, slopes + at);
    }
    Vector::combine(member.region->matrix(), slopes, Width).store(terms.beta);
  }

  // Atom k gains βₖ(x − Dᵀz) − zₖDᵀβ. The products leave the memory idle, so a row of the next
  // group is fetched meanwhile.
  template <int Width>
  HWY_INLINE void accumulate(GroupMember member, const Terms& terms) {
    if (const Index ahead = first_ + group_size + member.signal; ahead < forward_.codes.rows) {
      prefetch(forward_.signals.row(ahead), forward_.signals.cols);
      prefetch(forward_.codes.row(ahead), forward_.codes.cols);
    }
    const Index stride = stride_;
    float* signal = &signals_[member.signal * stride];
    const float* atoms = gram_.atom(0);
    float* sum = sum_.data();
    Index offsets[Width];
    for (int i = 0; i < Width; ++i) offsets[i] = member.region->atoms[i] * stride;
    constexpr int count = 16 / float_lanes;
    for (Index at = 0; at < stride; at += 16) {
      Floats residual[count];
      Floats image[count];
      for (int p = 0; p < count; ++p) {
        residual[p] = hn::Load(floats, signal + at + p * float_lanes);
        image[p] = hn::Zero(floats);
      }
      for (int i = 0; i < Width; ++i) {
        const Floats code = hn::Set(floats, terms.code[i]);
        const Floats beta = hn::Set(floats, terms.beta[i]);
        for (int p = 0; p < count; ++p) {
          const Floats atom = hn::Load(floats, atoms + offsets[i] + at + p * float_lanes);
          residual[p] = hn::NegMulAdd(code, atom, residual[p]);
          image[p] = hn::MulAdd(beta, atom, image[p]);
        }
      }
      if (keeps_images_) {
        for (int p = 0; p < count; ++p) hn::Store(image[p], floats, signal + at + p * float_lanes);
      }
      for (int i = 0; i < Width; ++i) {
        const Floats code = hn::Set(floats, terms.code[i]);
        const Floats beta = hn::Set(floats, terms.beta[i]);
        for (int p = 0; p < count; ++p) {
          float* total = sum + offsets[i] + at + p * float_lanes;
          const Floats gained = hn::MulAdd(beta, residual[p], hn::Load(floats, total));
          hn::Store(hn::NegMulAdd(code, image[p], gained), floats, total);
        }
      }
    }
  }

  const Forward& forward_;
  const float* sum_slope_;
  const Gram& gram_;
  const Index stride_ = gram_.atom_stride();
  Sorter<Inverses> sorter_;
  std::vector<Index> left_;
  int everyone_[group_size];

  // The group, from row `first_` on. Its signals are kept padded, and give way to Dᵀβ if that is
  // wanted.
  bool keeps_images_ = false;
  Index first_ = 0;
  AlignedFloats signals_;
  SignedSupport supports_[group_size];
  Terms terms_[group_size];

  AlignedFloats sum_;
};

std::vector<Index> sum_gradient(const Forward& forward, const Piece& piece, const float* sum_slope,
                                const Gram& gram, RegionTable& table, View gradient,
                                View signal_slopes) {
  return RegionGradient(forward, sum_slope, gram, table).add_up(piece, gradient, signal_slopes);
}

}  // namespace taskdict::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace taskdict::cpu {

HWY_EXPORT(sum_gradient);

std::vector<Index> gradient_by_regions(const Forward& forward, const Piece& piece,
                                       const float* sum_slope, const Gram& gram, RegionTable& table,
                                       View gradient, View signal_slopes) {
  return HWY_DYNAMIC_DISPATCH(sum_gradient)(forward, piece, sum_slope, gram, table, gradient,
                                            signal_slopes);
}

}  // namespace taskdict::cpu
#endif
