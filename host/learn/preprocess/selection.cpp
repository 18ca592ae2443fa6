#include "learn/preprocess/selection.hpp"

#include <cmath>
#include <limits>
#include <map>
#include <numeric>

#include "core/parallel.hpp"
#include "core/row_partition.hpp"
#include "learn/preprocess/columns.hpp"
#include "learn/preprocess/kernel.hpp"
#include "linalg/algebra.hpp"
#include "linalg/vectors.hpp"
#include "search/retrieval.hpp"

namespace taskdict {
namespace {

constexpr Index smallest_trial = 100;
constexpr Index largest_trial = 800;
constexpr Index least_per_class = 30;
constexpr std::array tried_ridges = {0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0};
constexpr std::array tried_shares = {0.2, 0.3, 0.4, 0.5, 0.6};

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

// Adds to each of `maps` the mAP among these samples, by the cosine, at one of the `tried_shares`.
// The outputs have about unit mean square norm, like the features.
void add_maps(const Matrix<float>& outputs, const Matrix<float>& features, const TargetSet& targets,
              double weight, std::span<double> maps) {
  constexpr Index most_queries = 120;
  const Index count = outputs.rows();
  const Matrix<float> by_outputs = product_of(outputs, outputs, {.b = Transpose::yes});
  const Matrix<float> by_features = product_of(features, features, {.b = Transpose::yes});
  const TargetSet queries = targets.select(numbers_between(0, std::min(count, most_queries)));
  for (std::size_t s = 0; s < maps.size(); ++s) {
    const auto product = [&](Index i, Index j) {
      return std::lerp(by_outputs(i, j), by_features(i, j), static_cast<float>(tried_shares[s]));
    };
    std::vector<float> lengths(count);
    for (Index i = 0; i < count; ++i) lengths[i] = std::sqrt(product(i, i)) + 1e-20F;
    const auto distances = [&](Index query) {
      std::vector<float> all(count);
      for (Index i = 0; i < count; ++i) all[i] = i == query ? NAN : -product(query, i) / lengths[i];
      return all;
    };
    maps[s] += weight * distance_retrieval(distances, queries, targets, 1).scores.map;
  }
}

using GridPoint = std::pair<Index, Index>;

// Moves to the best neighbour on a grid of falling growths and rising ridges, until none is better.
// The best ridge falls with the growth, so the moves follow that valley.
GridPoint descend_grid(Index growths, Index ridges, GridPoint point,
                       const std::function<double(Index, Index)>& error) {
  constexpr std::array<GridPoint, 5> moves = {{{0, 0}, {0, 1}, {0, -1}, {1, 0}, {1, -1}}};
  std::map<GridPoint, double> errors;
  while (true) {
    std::vector<GridPoint> fresh;
    for (const auto& [across, along] : moves) {
      const GridPoint next = {point.first + across, point.second + along};
      if (next.first < growths && next.second >= 0 && next.second < ridges &&
          errors.emplace(next, 0).second)
        fresh.push_back(next);
    }
    parallel_for(std::ssize(fresh),
                 [&](Index i) { errors.at(fresh[i]) = error(fresh[i].first, fresh[i].second); });
    const GridPoint best =
        std::ranges::min_element(errors, {}, &std::pair<const GridPoint, double>::second)->first;
    if (best == point) return point;
    point = best;
  }
}

// n samples determine about the n strongest terms, and the energy of the others acts as a ridge.
// More samples leave less of that, and this is what must replace it.
double vanishing_ridge(const Matrix<float>& terms, std::span<const int> degrees, double growth,
                       Index samples) {
  std::vector<double> energies(terms.rows());
  for (Index t = 0; t < terms.rows(); ++t)
    energies[t] = std::pow(growth, degrees[t] - 1) * squared_norm(terms.row(t));
  std::ranges::sort(energies, std::greater());
  const auto after = [&](Index count) { return energies.begin() + std::min(count, terms.rows()); };
  return std::accumulate(after(terms.cols()), after(samples), 0.0) /
         static_cast<double>(terms.cols());
}

Matrix<double> part_of(const Matrix<double>& kernel, std::span<const Index> rows,
                       std::span<const Index> cols) {
  return kernel.select_rows(cols).transposed().select_rows(rows);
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
  std::vector<double> ridges(tried_ridges.begin(), tried_ridges.end());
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

std::vector<Index> draw_distinct_trial(const TargetSet& targets, std::span<const Index> firsts,
                                       Random random) {
  std::vector<Index> distinct = numbers_between(0, std::ssize(firsts));
  std::erase_if(distinct, [&](Index i) { return firsts[i] != i; });
  std::vector<Index> rows =
      draw_trial_rows(targets.select(distinct), std::ssize(distinct), largest_trial, random);
  for (Index& row : rows) row = distinct[row];
  random.fork("order").shuffle(rows);
  return rows;
}

PolynomialSmoothing choose_growth(const Matrix<float>& terms, std::span<const int> degrees,
                                  const TargetSet& targets, Index samples, double ridge) {
  constexpr std::array growths = {2.0, 0.7, 0.2, 0.05};
  const Index count = terms.cols();
  // Each starts as the intercept's.
  std::vector kernels(growths.size(),
                      Matrix<double>(count, count, std::vector<double>(count * count, 1)));
  for (Index first = 0, end = 0; first < terms.rows(); first = end) {
    end = std::ranges::upper_bound(degrees, degrees[first]) - degrees.begin();
    const ConstView own = terms.view().slice(first, end - first);
    const Matrix<float> part = product_of(own, own, {.a = Transpose::yes});
    for (std::size_t g = 0; g < growths.size(); ++g) {
      const double weight = std::pow(growths[g], degrees[first] - 1);
      for (Index at = 0; at < part.size(); ++at) kernels[g].data()[at] += weight * part.data()[at];
    }
  }
  const Matrix<double> wanted = centred_targets(targets.without_unused_names()).cast<double>();
  std::vector<double> ridges(tried_ridges.begin(), tried_ridges.end());
  if (ridge > 0) ridges = {ridge};
  const auto error = [&](Index g, Index r) {
    return squared_distance(regress_on_kernel(kernels[g], wanted, ridges[r]).left_out.values(),
                            wanted.values());
  };
  const auto [best, place] =
      descend_grid(std::ssize(growths), std::ssize(ridges), {0, 2 * std::ssize(ridges) / 3}, error);
  const double trial_ridge = ridges[place];
  if (ridge == 0) ridge = trial_ridge + vanishing_ridge(terms, degrees, growths[best], samples);
  return {growths[best], ridge, trial_ridge, std::move(kernels[best])};
}

std::optional<double> choose_feature_share(const PolynomialSmoothing& smoothing,
                                           const Matrix<float>& features,
                                           const TargetSet& targets) {
  // Bits lose more of the features than of the outputs, and so more on classes that they were not
  // taught.
  constexpr double unseen_weight = 3;
  const TargetSet all = targets.without_unused_names();
  const Index folds = std::min<Index>(4, std::ssize(all.names) / 2);
  if (folds < 3) return std::nullopt;
  std::array<double, tried_shares.size()> maps{};
  for (Index fold = 0; fold < folds; ++fold) {
    std::vector<Index> known;
    std::vector<Index> unseen;
    for (Index i = 0; i < all.size(); ++i)
      (all.labels[i][0] % folds == fold ? unseen : known).push_back(i);
    const TargetSet taught = all.select(known).without_unused_names();
    auto [landmarks, weights, left_out] =
        regress_on_kernel(part_of(smoothing.kernel, known, known),
                          centred_targets(taught).cast<double>(), smoothing.trial_ridge);
    Matrix<float> outputs =
        product_of(part_of(smoothing.kernel, unseen, known).cast<float>(), weights);
    const double scale = 1 / std::sqrt(mean_square_norm(left_out) + 1e-30);
    scale_by(left_out, scale);
    scale_by(outputs, scale);
    add_maps(left_out, features.select_rows(known), taught, 1, maps);
    add_maps(outputs, features.select_rows(unseen), all.select(unseen), unseen_weight, maps);
  }
  // Where retrieval is perfect at several shares, the middle one is the safest.
  std::size_t best = maps.size() / 2;
  for (std::size_t s = 0; s < maps.size(); ++s) best = maps[s] > maps[best] + 1e-3 ? s : best;
  return tried_shares[best];
}

std::vector<Index> draw_subset(Index count, Index most, Random random) {
  std::vector<Index> subset = shuffled(count, random);
  subset.resize(std::min(count, most));
  std::ranges::sort(subset);
  return subset;
}

}  // namespace taskdict
