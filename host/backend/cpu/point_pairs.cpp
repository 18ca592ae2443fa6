// Vector instructions find each pair's ring and three bins, which name one counter of their joint
// histogram. So a pair costs one scattered increment, and the three histograms are its margins.
#include "backend/cpu/operations.hpp"
#include "core/instruction_sets.hpp"
#include "core/parallel.hpp"
#include "taskdict/matrix.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backend/cpu/point_pairs.cpp"
#include <hwy/foreach_target.h>

#include "backend/cpu/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace taskdict::cpu::HWY_NAMESPACE {

constexpr int angle_bins = PointPairs::bins;
constexpr int ring_slots = 16;  // The last takes the pairs that are not counted.

/// `columns` is 6 × n, with n a multiple of the lanes. Writes each pair's counter and distance.
HWY_INLINE void place_pairs(ConstView columns, const float* key, std::int32_t* counters,
                            float* distances) {
  const auto all = [](float value) HWY_ATTR { return hn::Set(floats, value); };
  const auto bin = [&](Floats scaled) HWY_ATTR {
    return hn::Floor(hn::Min(hn::Abs(scaled), all(angle_bins - 1)));
  };
  const auto dot = [](Floats a, Floats b, Floats c, Floats x, Floats y, Floats z)
                       HWY_ATTR { return hn::MulAdd(a, x, hn::MulAdd(b, y, hn::Mul(c, z))); };
  const hn::RebindToSigned<decltype(floats)> integers;
  const Floats n[] = {all(key[3]), all(key[4]), all(key[5])};
  for (Index i = 0; i < columns.cols; i += float_lanes) {
    const auto load = [&](int row) HWY_ATTR { return hn::LoadU(floats, columns.row(row) + i); };
    const Floats x = hn::Sub(load(0), all(key[0]));
    const Floats y = hn::Sub(load(1), all(key[1]));
    const Floats z = hn::Sub(load(2), all(key[2]));
    const Floats d = hn::Sqrt(dot(x, y, z, x, y, z));
    const Floats scale = hn::Div(all(angle_bins), hn::Max(d, all(1e-30F)));
    Floats counter = bin(hn::Mul(scale, dot(n[0], n[1], n[2], x, y, z)));
    counter = hn::MulAdd(counter, all(angle_bins),
                         bin(hn::Mul(scale, dot(load(3), load(4), load(5), x, y, z))));
    counter =
        hn::MulAdd(counter, all(angle_bins),
                   bin(hn::Mul(all(angle_bins), dot(n[0], n[1], n[2], load(3), load(4), load(5)))));
    const Floats ring =
        hn::Floor(hn::Min(hn::Min(hn::Mul(all(8), d), hn::MulAdd(all(4), d, all(2))),
                          hn::Min(hn::MulAdd(all(2), d, all(6)), all(11))));
    counter = hn::MulAdd(counter, all(ring_slots),
                         hn::IfThenElse(hn::Gt(d, all(0)), ring, all(ring_slots - 1)));
    hn::StoreU(hn::ConvertTo(integers, counter), integers, counters + i);
    hn::StoreU(d, floats, distances + i);
  }
}

HWY_INLINE void sum_ball(ConstView columns, const float* key, const float* distances, float radius,
                         float* moments) {
  Floats sums[PointPairs::moments];
  for (Floats& sum : sums) sum = hn::Zero(floats);
  for (Index i = 0; i < columns.cols; i += float_lanes) {
    const auto inside = hn::Lt(hn::LoadU(floats, distances + i), hn::Set(floats, radius));
    if (hn::AllFalse(floats, inside)) continue;  // Near points follow each other.
    Floats offset[3];
    for (int a = 0; a < 3; ++a)
      offset[a] = hn::IfThenElseZero(
          inside, hn::Sub(hn::LoadU(floats, columns.row(a) + i), hn::Set(floats, key[a])));
    for (int a = 0, k = 3; a < 3; ++a) {
      sums[a] = hn::Add(sums[a], offset[a]);
      for (int b = a; b < 3; ++b, ++k) sums[k] = hn::MulAdd(offset[a], offset[b], sums[k]);
    }
  }
  for (int k = 0; k < PointPairs::moments; ++k)
    moments[k] = hn::GetLane(hn::SumOfLanes(floats, sums[k]));
}

HWY_INLINE void write_margins(std::span<const std::int32_t> counters, float* counts) {
  std::uint16_t joint[angle_bins * angle_bins * angle_bins * ring_slots] = {};
  for (const std::int32_t counter : counters) ++joint[counter];
  std::uint16_t margins[PointPairs::angles * angle_bins][ring_slots] = {};
  for (int cell = 0; cell < angle_bins * angle_bins * angle_bins; ++cell) {
    for (const int margin :
         {cell / (angle_bins * angle_bins), angle_bins + cell / angle_bins % angle_bins,
          2 * angle_bins + cell % angle_bins}) {
      for (int r = 0; r < ring_slots; ++r) margins[margin][r] += joint[cell * ring_slots + r];
    }
  }
  for (const auto& margin : margins) counts = std::copy_n(margin, PointPairs::rings, counts);
}

void count_pairs_of_keys(ConstView points, View statistics) {
  // The padding lies outside every ball.
  Matrix<float> columns(6, block_count(points.rows, float_lanes) * float_lanes);
  std::ranges::fill(columns.row(0), 1e15F);
  for (Index i = 0; i < points.size(); ++i) columns(i % 6, i / 6) = points.data[i];
  parallel_blocks(statistics.rows, 64, [&](Index first, Index count) HWY_ATTR {
    std::vector<std::int32_t> counters(columns.cols());
    std::vector<float> distances(columns.cols());
    for (Index key = first; key < first + count; ++key) {
      place_pairs(columns, points.row(key), counters.data(), distances.data());
      write_margins(std::span(counters).first(points.rows), statistics.row(key));
      for (int ball = 0; ball < PointPairs::balls; ++ball) {
        sum_ball(columns, points.row(key), distances.data(), static_cast<float>(1 << ball) / 4,
                 &statistics(key, PointPairs::counts + ball * PointPairs::moments));
      }
    }
  });
}

}  // namespace taskdict::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace taskdict::cpu {

HWY_EXPORT(count_pairs_of_keys);

void count_pairs(ConstView points, View statistics) {
  HWY_DYNAMIC_DISPATCH(count_pairs_of_keys)(points, statistics);
}

}  // namespace taskdict::cpu
#endif
