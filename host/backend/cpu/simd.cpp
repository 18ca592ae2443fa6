#include "backend/cpu/simd.hpp"

#include <algorithm>
#include <cmath>

#include "core/instruction_sets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backend/cpu/simd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>

#include "backend/cpu/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace taskdict::cpu::HWY_NAMESPACE {

// Sums rows from column `at` on. Each strip of N vectors stays in registers while the rows go by,
// and what is left of the width goes to narrower strips.
template <int N, bool subtracting>
HWY_INLINE void sum_strips(const double* base, PaddedRows rows, const int* chosen,
                           const double* weights, Index count, Index at, double* out) {
  for (; at + N * lanes <= rows.width; at += N * lanes) {
    DoubleLanes sums[N];
    for (int j = 0; j < N; ++j) {
      sums[j] = subtracting ? hn::LoadU(doubles, base + at + j * lanes) : hn::Zero(doubles);
    }
    for (Index i = 0; i < count; ++i) {
      const double* row = rows.data + (subtracting ? chosen[i] : i) * rows.stride + at;
      const DoubleLanes weight = hn::Set(doubles, weights[i]);
      for (int j = 0; j < N; ++j) {
        const DoubleLanes entries = hn::LoadU(doubles, row + j * lanes);
        sums[j] = subtracting ? hn::NegMulAdd(weight, entries, sums[j])
                              : hn::MulAdd(weight, entries, sums[j]);
      }
    }
    for (int j = 0; j < N; ++j) hn::StoreU(sums[j], doubles, out + at + j * lanes);
  }
  if constexpr (N * lanes > padded(1)) {
    sum_strips<N / 2, subtracting>(base, rows, chosen, weights, count, at, out);
  }
}

void combine(PaddedRows rows, const double* weights, Index count, double* out) {
  sum_strips<8, false>(nullptr, rows, nullptr, weights, count, 0, out);
}

void subtract(const double* base, PaddedRows rows, std::span<const int> chosen,
              const double* weights, double* out) {
  sum_strips<8, true>(base, rows, chosen.data(), weights, std::ssize(chosen), 0, out);
}

void dots(PaddedRows rows, const double* vector, Index count, double* out) {
  for (Index i = 0; i < count; ++i) {
    const double* row = rows.data + i * rows.stride;
    DoubleLanes sum = hn::Zero(doubles);
    for (Index j = 0; j < rows.width; j += lanes) {
      sum = hn::MulAdd(hn::LoadU(doubles, row + j), hn::LoadU(doubles, vector + j), sum);
    }
    out[i] = hn::GetLane(hn::SumOfLanes(doubles, sum));
  }
}

void add_scaled(double weight, const double* source, Index width, double* target) {
  const DoubleLanes factor = hn::Set(doubles, weight);
  for (Index j = 0; j < width; j += lanes) {
    const DoubleLanes sum =
        hn::MulAdd(factor, hn::LoadU(doubles, source + j), hn::LoadU(doubles, target + j));
    hn::StoreU(sum, doubles, target + j);
  }
}

int largest_above(const double* values, Index width, bool magnitude, double threshold) {
  const DoubleLanes cleared = hn::Set(doubles, magnitude ? -0.0 : 0.0);
  DoubleLanes largest = hn::Zero(doubles);
  for (Index j = 0; j < width; j += lanes) {
    largest = hn::Max(largest, hn::AndNot(cleared, hn::LoadU(doubles, values + j)));
  }
  largest = hn::MaxOfLanes(doubles, largest);
  if (hn::GetLane(largest) <= threshold) return -1;
  for (Index j = 0; j < width; j += lanes) {
    const auto found = hn::Eq(largest, hn::AndNot(cleared, hn::LoadU(doubles, values + j)));
    if (!hn::AllFalse(doubles, found)) return j + hn::FindFirstTrue(doubles, found);
  }
  return -1;
}

Index nonzeros(const float* values, Index size, int* positions) {
  Index count = 0;
  for (Index first = 0; first < size; first += 64) {
    const Index length = std::min<Index>(64, size - first);
    std::uint64_t bits = 0;
    Index j = 0;
    for (; j + float_lanes <= length; j += float_lanes) {
      bits |= bits_of(floats, hn::Ne(hn::LoadU(floats, values + first + j), hn::Zero(floats))) << j;
    }
    for (; j < length; ++j) bits |= static_cast<std::uint64_t>(values[first + j] != 0) << j;
    for (; bits != 0; bits &= bits - 1) {
      positions[count++] = first + hwy::Num0BitsBelowLS1Bit_Nonzero64(bits);
    }
  }
  return count;
}

// A minimax fit of atan on [−1, 1], with a relative error of 2e-8.
template <class Tag>
HWY_INLINE hn::Vec<Tag> small_atan(Tag tag, hn::Vec<Tag> z, hn::Vec<Tag> square) {
  constexpr float terms[] = {0.00292069092F, -0.0163679235F, 0.0432118513F, -0.0755221397F,
                             0.106660046F,   -0.142110556F,  0.199937731F,  -0.333331525F};
  auto sum = hn::Set(tag, terms[0]);
  for (int i = 1; i < 8; ++i) sum = hn::MulAdd(sum, square, hn::Set(tag, terms[i]));
  return hn::MulAdd(hn::Mul(sum, square), z, z);
}

// Pools the columns from `at` on in strips of N vectors, and what is left in narrower strips.
template <int N, class Tag>
void pool_strips(Tag tag, Index at, ConstView codes, const float* weights, Activation activation,
                 float* sum) {
  constexpr Index step = hn::MaxLanes(Tag());
  for (; at + N * step <= codes.cols; at += N * step) {
    hn::Vec<Tag> totals[N];
    const auto add_up = [&](const auto& function) HWY_ATTR {
      for (int j = 0; j < N; ++j) totals[j] = hn::Zero(tag);
      for (Index i = 0; i < codes.rows; ++i) {
        if (at == 0) prefetch(codes.row(std::min(i + 16, codes.rows - 1)), codes.cols);
        for (int j = 0; j < N; ++j) {
          const auto code = hn::LoadU(tag, codes.row(i) + at + j * step);
          totals[j] = hn::MulAdd(hn::Set(tag, weights[i]), function(code), totals[j]);
        }
      }
    };
    if (activation == Activation::atan) {
      // The codes of unit signals are nearly always small, which saves a division and its cases.
      auto largest = hn::Zero(tag);
      add_up([&](auto code) HWY_ATTR {
        const auto square = hn::Mul(code, code);
        largest = hn::Max(largest, square);
        return small_atan(tag, code, square);
      });
      if (!hn::AllFalse(tag, hn::Gt(largest, hn::Set(tag, 1)))) {
        add_up([&](auto code) HWY_ATTR { return hn::CallAtan(tag, code); });
      }
    } else {
      add_up([](auto code) HWY_ATTR { return code; });
    }
    const auto scale = hn::Set(tag, activation == Activation::atan ? two_over_pi : 1);
    for (int j = 0; j < N; ++j) hn::StoreU(hn::Mul(totals[j], scale), tag, sum + at + j * step);
  }
  if constexpr (N > 1) {
    pool_strips<N / 2>(tag, at, codes, weights, activation, sum);
  } else if constexpr (step > 1) {
    pool_strips<1>(hn::CappedTag<float, 1>(), at, codes, weights, activation, sum);
  }
}

void pool(ConstView codes, const float* weights, Activation activation, float* sum) {
  pool_strips<4>(floats, 0, codes, weights, activation, sum);
}

// In float64, where no product of two float32 numbers overflows or vanishes.
HWY_INLINE double wide_dot(const float* a, const float* b, Index size) {
  const hn::Rebind<float, decltype(doubles)> narrow;
  DoubleLanes sums = hn::Zero(doubles);
  Index j = 0;
  for (; j + lanes <= size; j += lanes) {
    sums = hn::MulAdd(hn::PromoteTo(doubles, hn::LoadU(narrow, a + j)),
                      hn::PromoteTo(doubles, hn::LoadU(narrow, b + j)), sums);
  }
  double sum = hn::GetLane(hn::SumOfLanes(doubles, sums));
  for (; j < size; ++j) sum += static_cast<double>(a[j]) * b[j];
  return sum;
}

void normalise_rows(View rows, float* norms) {
  for (Index i = 0; i < rows.rows; ++i) {
    float* row = rows.row(i);
    const double norm = std::sqrt(wide_dot(row, row, rows.cols));
    const double scale = norm == 0 ? 0 : 1 / norm;
    for (Index j = 0; j < rows.cols; ++j) row[j] = static_cast<float>(row[j] * scale);
    norms[i] = static_cast<float>(norm);
  }
}

void undo_normalising(ConstView rows, const float* norms, float* slopes) {
  for (Index i = 0; i < rows.rows; ++i) {
    const float* HWY_RESTRICT row = rows.row(i);
    float* HWY_RESTRICT slope = slopes + i * rows.cols;
    const double along = wide_dot(row, slope, rows.cols);
    const double scale = norms[i] == 0 ? 0 : 1.0 / norms[i];
    for (Index j = 0; j < rows.cols; ++j) {
      slope[j] = static_cast<float>((slope[j] - along * row[j]) * scale);
    }
  }
}

// Plain enough for the compiler to vectorise, for each instruction set.
void add_floats(float weight, const float* HWY_RESTRICT source, Index size,
                float* HWY_RESTRICT target) {
  for (Index j = 0; j < size; ++j) target[j] += weight * source[j];
}

float largest_sum(const float* base, float weight, const float* source, Index size) {
  auto largest = hn::Set(floats, -HUGE_VALF);
  Index j = 0;
  for (; j + float_lanes <= size; j += float_lanes) {
    largest = hn::Max(largest, hn::MulAdd(hn::Set(floats, weight), hn::LoadU(floats, source + j),
                                          hn::LoadU(floats, base + j)));
  }
  float result = hn::GetLane(hn::MaxOfLanes(floats, largest));
  for (; j < size; ++j) result = std::max(result, base[j] + weight * source[j]);
  return result;
}

Index first_above(const float* a, const float* b, const float* c, const float* bar, Index size) {
  Index j = 0;
  for (; j + float_lanes <= size; j += float_lanes) {
    const auto sum =
        hn::MulAdd(hn::LoadU(floats, a + j), hn::LoadU(floats, b + j), hn::LoadU(floats, c + j));
    const auto found = hn::Gt(sum, hn::LoadU(floats, bar + j));
    if (!hn::AllFalse(floats, found)) return j + hn::FindFirstTrue(floats, found);
  }
  while (j < size && !(a[j] * b[j] + c[j] > bar[j])) ++j;
  return j;
}

Simd loops() {
  return {hwy::TargetName(HWY_TARGET),
          combine,
          subtract,
          dots,
          add_scaled,
          largest_above,
          nonzeros,
          pool,
          normalise_rows,
          undo_normalising,
          wide_dot,
          add_floats,
          largest_sum,
          first_above};
}

}  // namespace taskdict::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace taskdict::cpu {

HWY_EXPORT(loops);

const Simd& simd() {
  static const Simd best = HWY_DYNAMIC_DISPATCH(loops)();
  return best;
}

}  // namespace taskdict::cpu
#endif
