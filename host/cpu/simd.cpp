#include "cpu/simd.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

// Registers are kept in arrays below, which vectors without a fixed size do not allow. The x86 sets
// left out would add build time and no speed.
#define HWY_DISABLED_TARGETS \
  (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV | HWY_SSSE3 | HWY_AVX3_DL)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/simd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace taskdict::cpu::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<double, 8> doubles;
constexpr hn::CappedTag<float, 16> floats;
constexpr Index lanes = hn::MaxLanes(doubles);
constexpr Index float_lanes = hn::MaxLanes(floats);
constexpr float two_over_pi = 2 * std::numbers::inv_pi_v<float>;
using Doubles = hn::Vec<decltype(doubles)>;

// Sums rows from column `at` on. Each strip of N vectors stays in registers while the rows go by,
// and what is left of the width goes to narrower strips.
template <int N, bool subtracting>
HWY_INLINE void sum_strips(const double* base, Rows rows, const int* chosen, const double* weights,
                           Index count, Index at, double* out) {
  for (; at + N * lanes <= rows.width; at += N * lanes) {
    Doubles sums[N];
    for (int j = 0; j < N; ++j) {
      sums[j] = subtracting ? hn::LoadU(doubles, base + at + j * lanes) : hn::Zero(doubles);
    }
    for (Index i = 0; i < count; ++i) {
      const double* row = rows.data + (subtracting ? chosen[i] : i) * rows.stride + at;
      const Doubles weight = hn::Set(doubles, weights[i]);
      for (int j = 0; j < N; ++j) {
        const Doubles entries = hn::LoadU(doubles, row + j * lanes);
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

void combine(Rows rows, const double* weights, Index count, double* out) {
  sum_strips<8, false>(nullptr, rows, nullptr, weights, count, 0, out);
}

void subtract(const double* base, Rows rows, std::span<const int> chosen, const double* weights,
              double* out) {
  sum_strips<8, true>(base, rows, chosen.data(), weights, std::ssize(chosen), 0, out);
}

void dots(Rows rows, const double* vector, Index count, double* out) {
  for (Index i = 0; i < count; ++i) {
    const double* row = rows.data + i * rows.stride;
    Doubles sum = hn::Zero(doubles);
    for (Index j = 0; j < rows.width; j += lanes) {
      sum = hn::MulAdd(hn::LoadU(doubles, row + j), hn::LoadU(doubles, vector + j), sum);
    }
    out[i] = hn::GetLane(hn::SumOfLanes(doubles, sum));
  }
}

void add_scaled(double weight, const double* source, Index width, double* target) {
  const Doubles factor = hn::Set(doubles, weight);
  for (Index j = 0; j < width; j += lanes) {
    const Doubles sum =
        hn::MulAdd(factor, hn::LoadU(doubles, source + j), hn::LoadU(doubles, target + j));
    hn::StoreU(sum, doubles, target + j);
  }
}

int largest_above(const double* values, Index width, bool magnitude, double threshold) {
  const Doubles cleared = hn::Set(doubles, magnitude ? -0.0 : 0.0);
  Doubles largest = hn::Zero(doubles);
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
      std::uint8_t bytes[8] = {};
      hn::StoreMaskBits(floats, hn::Ne(hn::LoadU(floats, values + first + j), hn::Zero(floats)),
                        bytes);
      bits |= (std::uint64_t{bytes[1]} << 8 | bytes[0]) << j;
    }
    for (; j < length; ++j) bits |= static_cast<std::uint64_t>(values[first + j] != 0) << j;
    for (; bits != 0; bits &= bits - 1) {
      positions[count++] = first + hwy::Num0BitsBelowLS1Bit_Nonzero64(bits);
    }
  }
  return count;
}

// Pools the columns from `at` on that fill whole vectors of `Tag`, and returns the next column.
template <class Tag>
Index pool_columns(Tag tag, Index at, ConstView codes, const float* weights, Activation activation,
                   float* sum) {
  const Index step = hn::MaxLanes(tag);
  const bool squash = activation == Activation::atan;
  for (; at + step <= codes.cols; at += step) {
    auto total = hn::Zero(tag);
    for (Index i = 0; i < codes.rows; ++i) {
      const auto code = hn::LoadU(tag, codes.row(i) + at);
      total = hn::MulAdd(hn::Set(tag, weights[i]), squash ? hn::Atan(tag, code) : code, total);
    }
    hn::StoreU(hn::Mul(total, hn::Set(tag, squash ? two_over_pi : 1.0F)), tag, sum + at);
  }
  return at;
}

void pool(ConstView codes, const float* weights, Activation activation, float* sum) {
  const Index rest = pool_columns(floats, 0, codes, weights, activation, sum);
  pool_columns(hn::CappedTag<float, 1>(), rest, codes, weights, activation, sum);
}

// Plain enough for the compiler to vectorise, for each instruction set.
void unpool(ConstView codes, const float* weights, Activation activation,
            const float* HWY_RESTRICT sum_slope, float* HWY_RESTRICT slopes) {
  for (Index i = 0; i < codes.rows; ++i, slopes += codes.cols) {
    const float* code = codes.row(i);
    if (activation == Activation::atan) {
      const float weight = weights[i] * two_over_pi;
      for (Index j = 0; j < codes.cols; ++j) {
        slopes[j] = weight * sum_slope[j] / (1 + code[j] * code[j]);
      }
    } else {
      for (Index j = 0; j < codes.cols; ++j) slopes[j] = weights[i] * sum_slope[j];
    }
  }
}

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
          unpool,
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
