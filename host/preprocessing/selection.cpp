#include "preprocessing/selection.hpp"

#include <cmath>
#include <limits>
#include <numeric>

#include "core/parallel.hpp"
#include "core/vectors.hpp"
#include "preprocessing/columns.hpp"
#include "preprocessing/ridge_path.hpp"

namespace taskdict {
namespace {

constexpr Index most_exact_trial = 800;
constexpr Index most_trial_landmarks = 500;
constexpr Index most_trial_samples = 2500;
constexpr Index least_per_class = 30;

struct Trial {
  Matrix<float> samples;
  Matrix<double> targets;
  std::vector<Index> landmarks;
};

// Many classes with a few samples each would be another problem, so whole classes are left out.
std::vector<Index> draw_trial_rows(const Targets& targets, Index count, Index most, Random random) {
  std::vector<Index> rows = draw_subset(count, count, random);
  random.shuffle(rows);
  if (targets.kind == TargetKind::classes) {
    const Index classes = std::ssize(targets.names);
    std::vector<Index> ranks = draw_subset(classes, classes, random);
    random.shuffle(ranks);
    const Index group = std::max<Index>(most / least_per_class, 2);
    std::ranges::stable_sort(rows, {},
                             [&](Index i) { return ranks[targets.labels[i][0]] / group; });
  }
  rows.resize(std::min(count, most));
  return rows;
}

// A narrow kernel suffers most from a lack of landmarks, so the trial keeps their share.
Trial draw_trial(const Matrix<float>& samples, const Targets& targets, Index all_landmarks,
                 Random random) {
  Index landmarks = most_exact_trial;
  Index count = most_exact_trial;
  if (all_landmarks < samples.rows()) {
    landmarks = std::min(all_landmarks, most_trial_landmarks);
    count = std::min(samples.rows() * landmarks / all_landmarks, most_trial_samples);
  }
  const std::vector<Index> rows = draw_trial_rows(targets, samples.rows(), count, random);
  return {samples.select_rows(rows), centred_targets(targets.select(rows).without_unused_names()),
          draw_subset(std::ssize(rows), landmarks, random.fork("landmarks"))};
}

struct Candidate {
  Smoothing smoothing;
  double error = std::numeric_limits<double>::infinity();  // 1 for predicting the mean.
};

Candidate best_ridge(const Trial& trial, double bandwidth, std::span<const double> ridges) {
  const RidgePath path(trial.samples, trial.targets, trial.landmarks, bandwidth);
  Candidate best{{bandwidth, ridges.back()}};
  for (const double ridge : ridges) {
    const double error = squared_distance(path.left_out(ridge).values(), trial.targets.values()) /
                         static_cast<double>(trial.samples.rows());
    if (error < best.error) best = {{bandwidth, ridge}, error};
  }
  return best;
}

// Squared error rewards a narrow kernel for being sure of the few samples with close neighbours,
// but most samples are better served by a wider one. So the widest of those that nearly tie wins.
Smoothing widest_of_the_best(std::span<const Candidate> candidates) {
  const double least = std::ranges::min(candidates, {}, &Candidate::error).error;
  const double tolerance = std::min(0.01 * least, 0.05 * std::abs(1 - least));
  Smoothing widest = candidates.back().smoothing;
  for (const Candidate& candidate : candidates) {
    if (candidate.error <= least + tolerance) widest = candidate.smoothing;
  }
  return widest;
}

}  // namespace

Smoothing choose_smoothing(const Matrix<float>& samples, const Targets& targets,
                           const EmbeddingOptions& options, Random random) {
  if (options.bandwidth > 0 && options.ridge > 0) return {options.bandwidth, options.ridge};
  const Trial trial = draw_trial(samples, targets, options.landmarks, random);
  std::vector<double> bandwidths{0.1, 0.25, 0.5, 0.7, 1, 1.4, 2};
  std::vector<double> ridges{0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10};
  const double radius = std::sqrt(mean_square_norm(samples));
  for (double& bandwidth : bandwidths) bandwidth *= radius;
  if (options.bandwidth > 0) bandwidths = {options.bandwidth};
  if (options.ridge > 0) ridges = {options.ridge};

  std::vector<Candidate> candidates(bandwidths.size());
  parallel_for(std::ssize(candidates),
               [&](Index b) { candidates[b] = best_ridge(trial, bandwidths[b], ridges); });
  return widest_of_the_best(candidates);
}

std::vector<Index> draw_subset(Index count, Index most, Random random) {
  std::vector<Index> subset(count);
  std::iota(subset.begin(), subset.end(), 0);
  random.shuffle(subset);
  subset.resize(std::min(count, most));
  std::ranges::sort(subset);
  return subset;
}

}  // namespace taskdict
