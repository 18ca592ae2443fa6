#include "learn/preprocess/selection.hpp"

#include <cmath>
#include <limits>
#include <numeric>

#include "core/parallel.hpp"
#include "core/row_partition.hpp"
#include "learn/preprocess/columns.hpp"
#include "learn/preprocess/kernel.hpp"
#include "linalg/algebra.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {
namespace {

constexpr Index smallest_trial = 100;
constexpr Index largest_trial = 800;
constexpr Index least_per_class = 30;

// The numbers 0 … count − 1.
std::vector<Index> shuffled(Index count, Random& random) {
  std::vector<Index> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  random.shuffle(numbers);
  return numbers;
}

// Many classes with a few samples each would be another problem, so whole classes are left out:
// the rows come from one random group of classes, and from the next only when that runs out.
std::vector<Index> draw_trial_rows(const TargetSet& targets, Index count, Index most,
                                   Random random) {
  std::vector<Index> rows = shuffled(count, random);
  if (targets.kind == TargetKind::classes) {
    const std::vector<Index> order = shuffled(std::ssize(targets.names), random);
    const Index group_size = most / least_per_class;
    std::vector<std::vector<Index>> groups(block_count(std::ssize(order), group_size));
    for (const Index i : rows) groups[order[targets.labels[i][0]] / group_size].push_back(i);
    rows.clear();
    for (const auto& group : groups) rows.insert(rows.end(), group.begin(), group.end());
  }
  rows.resize(std::min(count, most));
  return rows;
}

struct SmoothingCandidate {
  Smoothing smoothing;
  double error = std::numeric_limits<double>::infinity();  // 1 for predicting the mean.
};

SmoothingCandidate best_ridge(const RidgePath& path, double bandwidth,
                              std::span<const double> ridges) {
  SmoothingCandidate best{{bandwidth, ridges.back()}};
  for (const double ridge : ridges) {
    const double error = path.error(ridge);
    if (error <= best.error) best = {{bandwidth, ridge}, error};
  }
  return best;
}

// Squared error rewards a narrow kernel for being sure of the few samples with close neighbours,
// but most samples are better served by a wider one. So the widest of those that nearly tie wins.
Smoothing widest_of_the_best(std::span<const SmoothingCandidate> candidates) {
  const double least = std::ranges::min(candidates, {}, &SmoothingCandidate::error).error;
  const double tolerance = std::min(0.01 * least, 0.05 * std::abs(1 - least));
  Smoothing widest = candidates.back().smoothing;
  for (const SmoothingCandidate& candidate : candidates) {
    if (candidate.error <= least + tolerance) widest = candidate.smoothing;
  }
  return widest;
}

}  // namespace

RidgePath::RidgePath(const Matrix<float>& samples, const Matrix<double>& targets, double bandwidth)
    : kernel_(dense_eigenpairs(kernel_matrix(samples, bandwidth))),
      rotated_targets_(product_of(kernel_.vectors, targets)) {}

// M⁻¹ = Q(Λ + ridge · I)⁻¹Qᵀ, and the residual of sample i, left out, is (M⁻¹Y)ᵢ / (M⁻¹)ᵢᵢ.
double RidgePath::error(double ridge) const {
  const auto& [values, vectors] = kernel_;
  const Index count = vectors.rows();
  Matrix<double> shrunk = rotated_targets_;
  std::vector<double> diagonal(count);
  for (Index k = 0; k < count; ++k) {
    const double inverse = 1 / (std::max(values[k], 0.0) + ridge);
    for (double& entry : shrunk.row(k)) entry *= inverse;
    for (Index i = 0; i < count; ++i) diagonal[i] += inverse * vectors(k, i) * vectors(k, i);
  }
  const Matrix<double> weights = product_of(vectors, shrunk, {.a = Transpose::yes});
  double sum = 0;
  for (Index i = 0; i < count; ++i)
    sum += squared_norm(weights.row(i)) / (diagonal[i] * diagonal[i]);
  return sum / static_cast<double>(count);
}

Smoothing choose_smoothing(const Matrix<float>& samples, const TargetSet& targets,
                           const EmbeddingOptions& options, Random random, Communicator& ranks) {
  if (options.bandwidth > 0 && options.ridge > 0) return {options.bandwidth, options.ridge};
  // No denser than the landmarks, which could not follow a kernel that only suits denser samples.
  const Index size = std::clamp(options.landmarks, smallest_trial, largest_trial);
  const RowPartition share(samples.rows(), ranks);
  const std::vector<Index> rows = draw_trial_rows(targets, share.total(), size, random);
  const Matrix<float> few = share.select_rows(samples, rows);
  const Matrix<double> their_targets =
      centred_targets(targets.select(rows).without_unused_names()).cast<double>();

  std::vector<double> bandwidths{0.1, 0.25, 0.5, 0.7, 1, 1.4, 2};
  std::vector<double> ridges{0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10};
  const double radius = std::sqrt(mean_square_norm(samples, ranks));
  for (double& bandwidth : bandwidths) bandwidth *= radius;
  if (options.bandwidth > 0) bandwidths = {options.bandwidth};
  if (options.ridge > 0) ridges = {options.ridge};

  std::vector<SmoothingCandidate> candidates(bandwidths.size());
  parallel_for(std::ssize(candidates), [&](Index b) {
    candidates[b] = best_ridge({few, their_targets, bandwidths[b]}, bandwidths[b], ridges);
  });
  Smoothing chosen = widest_of_the_best(candidates);
  if (options.ridge == 0) {
    // The trial is exact. Having fewer landmarks than samples smooths too, in the ridge's stead.
    const double density =
        static_cast<double>(options.landmarks) / static_cast<double>(share.total());
    chosen.ridge *= std::clamp(density, 0.3, 1.0);
  }
  return chosen;
}

std::vector<Index> draw_subset(Index count, Index most, Random random) {
  std::vector<Index> subset = shuffled(count, random);
  subset.resize(std::min(count, most));
  std::ranges::sort(subset);
  return subset;
}

}  // namespace taskdict
