#include "learn/preprocess/units.hpp"
#include "learn/preprocess/selection.hpp"
#include "linalg/algebra.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {
namespace {

/// For each sample, the squared error of the mean target of its three nearest others.
std::vector<double> neighbour_errors(const Matrix<double>& samples, const Matrix<float>& targets) {
  const Matrix<double> gram = product_of(samples, samples, {.b = Transpose::yes});
  const Index count = std::min<Index>(3, samples.rows() - 1);
  std::vector<double> errors(samples.rows());
  parallel_for(samples.rows(), [&](Index i) {
    std::vector<Index> others = numbers_between(0, samples.rows());
    std::erase(others, i);
    std::ranges::partial_sort(others, others.begin() + count, {},
                              [&](Index k) { return std::pair(gram(k, k) - 2 * gram(i, k), k); });
    for (Index c = 0; c < targets.cols(); ++c) {
      double miss = targets(i, c);
      for (Index k = 0; k < count; ++k) miss -= targets(others[k], c) / static_cast<double>(count);
      errors[i] += miss * miss;
    }
  });
  return errors;
}

}  // namespace

bool needs_standardising(const Matrix<float>& samples, const TargetSet& targets, Random random,
                         const RowPartition& share) {
  constexpr Index most_samples = 1000;
  const std::vector<double> means = share.pooled(column_means(samples));
  const std::vector<double> variances = share.pooled(column_variances(samples, means));
  std::vector<double> sorted = variances;
  std::erase(sorted, 0);
  std::ranges::sort(sorted);
  const double unevenness = sorted.empty() ? 1 : sorted.back() / sorted[(sorted.size() - 1) / 2];
  if (unevenness <= 1e2) return false;
  if (targets.kind == TargetKind::none) {
    const auto rises = [](double before, double after) { return after > 2 * before; };
    const bool are_components =
        variances.size() >= 8 && std::ranges::adjacent_find(variances, rises) == variances.end();
    return unevenness > 1e4 && !are_components;
  }

  const std::vector<Index> rows = draw_subset(share.total(), most_samples, random);
  const Matrix<float> answers = targets.select(rows).without_unused_names().matrix();
  Matrix<double> drawn = share.select_rows(samples, rows).cast<double>();
  subtract_from_rows(drawn, means);
  Matrix<double> gains(drawn.rows(), 1, neighbour_errors(drawn, answers));
  for (Index i = 0; i < drawn.size(); ++i) {
    if (const double variance = variances[i % drawn.cols()]; variance > 0)
      drawn.data()[i] /= std::sqrt(variance);
  }
  std::ranges::transform(gains.values(), neighbour_errors(drawn, answers), gains.data(),
                         std::minus());
  // The gain must pass its standard error.
  const std::vector<double> gain = column_means(gains);
  return gain[0] > std::sqrt(column_variances(gains, gain)[0] / static_cast<double>(gains.rows()));
}

}  // namespace taskdict
