#include "learn/predict/agreement.hpp"

#include <limits>
#include <numeric>

#include "linalg/vectors.hpp"

namespace taskdict {
namespace {

double share_of(double part, double whole) {
  return whole == 0 ? 0 : part / whole;
}

Index label_count(const TargetSet& targets) {
  Index count = 0;
  for (const std::vector<int>& own : targets.labels) count += std::ssize(own);
  return count;
}

Index right_labels(const TargetSet& predicted, const TargetSet& truth) {
  Index count = 0;
  for (std::size_t i = 0; i < truth.labels.size(); ++i) {
    for (const int guess : predicted.labels[i]) {
      count += std::ranges::count_if(
          truth.labels[i], [&](int label) { return truth.names[label] == predicted.names[guess]; });
    }
  }
  return count;
}

// The Hungarian method: the largest sum of entries, one from each row and no two from one column.
// Rows join one by one along a shortest augmenting path, which starts at a spare last column.
// Prices keep each slack, row price + column price − gain, at or above 0, and at 0 for matched
// pairs.
Index best_matching(const Matrix<Index>& gains) {
  constexpr Index nobody = -1;
  constexpr Index far = std::numeric_limits<Index>::max();
  const Index spare = gains.cols();
  std::vector<Index> row_prices(gains.rows());
  std::vector<Index> column_prices(spare + 1);
  std::vector<Index> owners(spare + 1, nobody);
  for (Index row = 0; row < gains.rows(); ++row) {
    std::vector<Index> slacks(spare + 1, far);
    std::vector<Index> previous(spare);
    std::vector<bool> reached(spare + 1);
    owners[spare] = row;
    Index column = spare;
    while (owners[column] != nobody) {
      reached[column] = true;
      const Index owner = owners[column];
      Index nearest = spare;
      for (Index j = 0; j < spare; ++j) {
        if (reached[j]) continue;
        const Index slack = row_prices[owner] + column_prices[j] - gains(owner, j);
        if (slack < slacks[j]) {
          slacks[j] = slack;
          previous[j] = column;
        }
        if (slacks[j] < slacks[nearest]) nearest = j;
      }
      const Index step = slacks[nearest];
      for (Index j = 0; j <= spare; ++j) {
        if (reached[j]) {
          row_prices[owners[j]] -= step;
          column_prices[j] += step;
        } else {
          slacks[j] -= step;
        }
      }
      column = nearest;
    }
    for (; column != spare; column = previous[column]) owners[column] = owners[previous[column]];
  }

  Index total = 0;
  for (Index j = 0; j < spare; ++j) total += owners[j] == nobody ? 0 : gains(owners[j], j);
  return total;
}

// Each value's rank less the mean rank: half of (the number below it − the number above it).
std::vector<double> centred_ranks(std::span<const float> values) {
  std::vector<float> sorted(values.begin(), values.end());
  std::ranges::sort(sorted);
  std::vector<double> ranks;
  ranks.reserve(values.size());
  for (const float value : values) {
    const auto [first, end] = std::ranges::equal_range(sorted, value);
    ranks.push_back(((first - sorted.begin()) - (sorted.end() - end)) / 2.0);
  }
  return ranks;
}

}  // namespace

double accuracy(const TargetSet& predicted, const TargetSet& truth) {
  return share_of(right_labels(predicted, truth), truth.labels.size());
}

double matched_accuracy(const TargetSet& clusters, const TargetSet& truth) {
  Matrix<Index> counts(std::ssize(clusters.names), std::ssize(truth.names));
  for (std::size_t i = 0; i < truth.labels.size(); ++i) {
    ++counts(clusters.labels[i].at(0), truth.labels[i].at(0));
  }
  if (counts.rows() > counts.cols()) counts = counts.transposed();
  return share_of(best_matching(counts), truth.labels.size());
}

double label_f1(const TargetSet& predicted, const TargetSet& truth) {
  return share_of(2 * right_labels(predicted, truth), label_count(predicted) + label_count(truth));
}

double root_mean_square_error(std::span<const float> predicted, std::span<const float> truth) {
  return std::sqrt(share_of(squared_distance(predicted, truth), truth.size()));
}

double rank_correlation(std::span<const float> predicted, std::span<const float> truth) {
  const std::vector<double> a = centred_ranks(predicted);
  const std::vector<double> b = centred_ranks(truth);
  return share_of(std::inner_product(a.begin(), a.end(), b.begin(), 0.0),
                  std::sqrt(squared_norm(a) * squared_norm(b)));
}

}  // namespace taskdict
