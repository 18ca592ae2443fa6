#include "search/scans.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "core/instruction_sets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "search/real_scans.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace taskdict::search::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// Bags are short, so wider vectors would lose in the sum of their lanes what they gain before it.
constexpr hn::CappedTag<float, 8> floats;
constexpr hn::CappedTag<float, 1> one_float;

template <Metric metric, class Tag>
HWY_INLINE float sum_terms(Tag tag, const float* a, const float* b, Index length) {
  auto sum = hn::Zero(tag);
  for (Index j = 0; j < length; j += hn::MaxLanes(tag)) {
    const auto x = hn::LoadU(tag, a + j);
    const auto y = hn::LoadU(tag, b + j);
    const auto difference = hn::Sub(x, y);
    if constexpr (metric == Metric::l1) sum = hn::Add(sum, hn::Abs(difference));
    if constexpr (metric == Metric::l2) sum = hn::MulAdd(difference, difference, sum);
    if constexpr (metric == Metric::chi2) {
      const auto size = hn::Max(hn::Add(hn::Abs(x), hn::Abs(y)), hn::Set(tag, FLT_MIN));
      sum = hn::MulAdd(difference, hn::Div(difference, size), sum);
    }
  }
  return hn::GetLane(hn::SumOfLanes(tag, sum));
}

template <Metric metric>
void measure_by(const float* query, ConstView vectors, float* distances) {
  constexpr Index lanes = hn::MaxLanes(floats);
  const Index whole = vectors.cols / lanes * lanes;
  for (Index i = 0; i < vectors.rows; ++i) {
    const float* row = vectors.data + i * vectors.cols;
    const float sum =
        sum_terms<metric>(floats, query, row, whole) +
        sum_terms<metric>(one_float, query + whole, row + whole, vectors.cols - whole);
    distances[i] = metric == Metric::l1 ? sum : std::sqrt(sum);
  }
}

void measure(const float* query, ConstView vectors, Metric metric, float* distances) {
  if (metric == Metric::l1) {
    measure_by<Metric::l1>(query, vectors, distances);
  } else if (metric == Metric::l2) {
    measure_by<Metric::l2>(query, vectors, distances);
  } else if (metric == Metric::chi2) {
    measure_by<Metric::chi2>(query, vectors, distances);
  } else {
    std::fill_n(distances, vectors.rows, 0.0F);
  }
}

}  // namespace taskdict::search::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace taskdict::search {

HWY_EXPORT(measure);

void rough_distances(const float* query, ConstView vectors, Metric metric, float* distances) {
  HWY_DYNAMIC_DISPATCH(measure)(query, vectors, metric, distances);
}

}  // namespace taskdict::search
#endif
