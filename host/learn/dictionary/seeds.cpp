#include "learn/dictionary/seeds.hpp"

#include <array>

#include "core/parallel.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {
namespace {

constexpr Index seeding_block = 1024;

// In four sums that do not wait for each other.
double seed_distance(std::span<const float> sample, std::span<const double> seed) {
  std::array<double, 4> sums{};
  std::size_t j = 0;
  for (; j + 4 <= seed.size(); j += 4) {
    for (std::size_t i = 0; i < 4; ++i)
      sums[i] += (sample[j + i] - seed[j + i]) * (sample[j + i] - seed[j + i]);
  }
  return (sums[0] + sums[2]) + (sums[1] + sums[3]) +
         squared_distance(sample.subspan(j), seed.subspan(j));
}

// The position at which the running sum of the weights passes `left`, which loses those before it.
Index find_interval(std::span<const double> weights, double& left) {
  Index i = 0;
  while (i + 1 < std::ssize(weights) && left >= weights[i]) left -= weights[i++];
  return i;
}

// The rank, then the block, then the row. `sums` has the weights of each of this rank's blocks.
Index draw_weighted_row(std::span<const double> weights, std::span<const double> sums,
                        Random& random, const RowPartition& share) {
  const std::vector<double> totals =
      from_each_rank(std::accumulate(sums.begin(), sums.end(), 0.0), share.ranks());
  const double total = std::accumulate(totals.begin(), totals.end(), 0.0);
  double left = random.uniform() * total;
  if (!(total > 0)) return random.below(share.total());
  Index row = 0;
  if (find_interval(totals, left) == share.ranks().own()) {
    const Index start = find_interval(sums, left) * seeding_block;
    const auto block = weights.subspan(start, std::min(seeding_block, share.count() - start));
    row = std::min(share.first() + start + find_interval(block, left), share.total() - 1);
  }
  return static_cast<Index>(share.sum(static_cast<double>(row)));
}

}  // namespace

std::vector<double> from_each_rank(double own, Communicator& ranks) {
  std::vector<double> all(ranks.count());
  all[ranks.own()] = own;
  ranks.sum(all);
  return all;
}

Matrix<float> draw_seeds(ConstView samples, std::vector<double> weights, Index count,
                         Random& random, const RowPartition& share) {
  const Index rows = samples.rows;
  std::vector<double> sums(block_count(rows, seeding_block));
  for (Index i = 0; i < rows; ++i) sums[i / seeding_block] += weights[i];
  Matrix<float> seeds(count, samples.cols);
  // The seed that last capped each weight; `count` for none.
  std::vector<Index> owners(rows, count);
  // A sample within half the distance from its owner to the new seed is no nearer to that one.
  std::vector<double> safe_weights(count + 1, -1);

  for (Index number = 0; number < count; ++number) {
    const Index row = draw_weighted_row(weights, sums, random, share);
    const Matrix<float> seed = share.select_rows(samples, {&row, 1});
    std::ranges::copy(seed.values(), seeds.row(number).begin());
    for (Index j = 0; j < number; ++j)
      safe_weights[j] = squared_distance(std::as_const(seeds).row(j), seed.values()) / 4;
    const std::vector<double> entries(seed.values().begin(), seed.values().end());

    parallel_blocks(rows, seeding_block, [&](Index first, Index size) {
      Index doubtful[seeding_block];
      Index found = 0;
      for (Index i = first; i < first + size; ++i) {
        doubtful[found] = i;
        found += weights[i] > safe_weights[owners[i]] ? 1 : 0;
      }
      for (const Index i : std::span(doubtful, found)) {
        const double distance = seed_distance({samples.row(i), entries.size()}, entries);
        // With no branch, which could not be foreseen.
        owners[i] += static_cast<Index>(distance < weights[i]) * (number - owners[i]);
        weights[i] = std::min(weights[i], distance);
      }
      sums[first / seeding_block] = std::reduce(&weights[first], &weights[first] + size);
    });
  }
  return seeds;
}

Matrix<float> spread_seeds(ConstView samples, Index count, Random& random, Communicator& ranks) {
  constexpr double beyond_any_distance = 1e100;
  return draw_seeds(samples, std::vector(samples.rows, beyond_any_distance), count, random,
                    RowPartition(samples.rows, ranks));
}

Matrix<float> spread_directions(ConstView signals, Index count, Random random,
                                Communicator& ranks) {
  Matrix<float> directions(signals);
  for (Index i = 0; i < directions.rows(); ++i) scale_to_unit_norm(directions.row(i));
  return spread_seeds(directions, count, random, ranks);
}

}  // namespace taskdict
