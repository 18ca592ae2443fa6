#include "learn/preprocess/embedding.hpp"

#include <fmt/core.h>

#include <cmath>
#include <functional>

#include "learn/preprocess/columns.hpp"
#include "learn/preprocess/preprocessor.hpp"
#include "learn/preprocess/principal.hpp"
#include "learn/preprocess/regression.hpp"
#include "learn/preprocess/selection.hpp"
#include "linalg/algebra.hpp"

namespace taskdict {
namespace {

// Of a unit variance, later directions hold too little to be damped much.
constexpr Index damped_directions = 48;
// More columns than this mostly add weak directions, which should not make the damping stronger.
constexpr Index most_counted_columns = 1000;

void fit_directions(Backend& backend, FittedPreprocessor& fitted, const EmbeddingOptions& options,
                    Random random, Communicator& ranks) {
  auto& arrays = fitted.preprocessor.arrays;
  const Matrix<float>& samples = fitted.training;
  if (has_principal(options)) {
    arrays[array_name::principal] =
        leading_components(backend, samples, options.principal, random, ranks).directions;
  }
  if (options.damping > 0) {
    const double ridge =
        options.damping / static_cast<double>(std::min(samples.cols(), most_counted_columns));
    arrays[array_name::damping] = damping_directions(
        leading_components(backend, samples, damped_directions, random, ranks), ridge);
  }
}

// Returns the principal components, and damps the samples for the kernel.
Matrix<float> split_off_components(const Preprocessor& preprocessor, Matrix<float>& samples) {
  const auto& arrays = preprocessor.arrays;
  Matrix<float> components(samples.rows(), 0);
  if (arrays.contains(array_name::principal)) {
    components = product_of(samples, arrays.at(array_name::principal), {.b = Transpose::yes});
  }
  if (arrays.contains(array_name::damping)) damp(samples, arrays.at(array_name::damping));
  return components;
}

// Gives the principal components `share` of the variance, and the predictions the rest.
Centring balance(const Matrix<float>& predictions, const Matrix<float>& components, double share,
                 Communicator& ranks) {
  Centring left = fit_centring(predictions, {}, ranks);
  Centring right = fit_centring(components, {}, ranks);
  if (components.cols() > 0 && left.spread(0, 0) > 0) {
    scale_by(left.spread, 1 / std::sqrt(1 - share));
    scale_by(right.spread, 1 / std::sqrt(share));
  }
  return {side_by_side(left.mean, right.mean), side_by_side(left.spread, right.spread)};
}

// Among copies, the narrowest kernel would seem the best.
Smoothing choose_on_distinct(const Matrix<float>& samples, const TargetSet& targets,
                             std::span<const Index> firsts, const EmbeddingOptions& options,
                             Random random, const RowPartition& share) {
  std::vector<Index> distinct = numbers_between(0, share.total());
  std::erase_if(distinct, [&](Index i) { return firsts[i] != i; });
  const TargetSet own = targets.select(distinct);
  if (distinct.size() == firsts.size() || !targets_vary(own))
    return choose_smoothing(samples, targets, options, random, share.ranks());
  return choose_smoothing(samples.select_rows(share.places_of(distinct)), own, options, random,
                          share.ranks());
}

// Stores the landmarks, the smoothing and the weights, and returns the leave-one-out predictions.
// It uses the samples up.
Matrix<float> fit_predictions(FittedPreprocessor& fitted, const TargetSet& targets,
                              std::span<const Index> firsts, const EmbeddingOptions& options,
                              Random random, const Run& run, const RowPartition& share) {
  Communicator& ranks = share.ranks();
  Matrix<float> samples = std::move(fitted.training);
  const bool exact = share.total() <= options.landmarks;
  run.monitor.begin("embedding", 1 + (exact ? 1 : landmark_steps(samples.rows())));

  Smoothing smoothing =
      choose_on_distinct(samples, targets, firsts, options, random.fork("smoothing"), share);
  smoothing.bandwidth = static_cast<float>(smoothing.bandwidth);  // As it is stored.
  const std::string note =
      fmt::format("bandwidth {:.3g}, ridge {:.3g}", smoothing.bandwidth, smoothing.ridge);
  run.monitor.advance(note);

  const std::vector<Index> landmarks =
      draw_subset(share.total(), options.landmarks, random.fork("landmarks"));
  const Matrix<float> centred = centred_targets(targets.select(share.rows()), ranks);
  const CopyGroups copies(firsts, centred, share);
  Regression regression =
      exact ? regress_exactly(std::move(samples), centred.cast<double>(), smoothing, ranks, copies)
            : regress_on_landmarks(samples, centred, landmarks, smoothing, run, copies);
  if (exact) run.monitor.advance(note);

  auto& arrays = fitted.preprocessor.arrays;
  arrays[array_name::landmarks] = std::move(regression.landmarks);
  arrays[array_name::smoothing] =
      Matrix<double>(1, 2, {smoothing.bandwidth, smoothing.ridge}).cast<float>();
  arrays[array_name::weights] = std::move(regression.weights);
  return std::move(regression.left_out);
}

}  // namespace

bool targets_vary(const TargetSet& targets) {
  const auto vary = [](const auto& values) {
    return std::ranges::adjacent_find(values, std::not_equal_to{}) != values.end();
  };
  if (targets.kind == TargetKind::none) return false;
  return targets.kind == TargetKind::scores ? vary(targets.scores) : vary(targets.labels);
}

void fit_kernel_embedding(FittedPreprocessor& fitted, const TargetSet& targets,
                          std::span<const Index> firsts, const EmbeddingOptions& options,
                          Random random, const Run& run, const RowPartition& share) {
  fit_directions(run.backend, fitted, options, random.fork("principal"), share.ranks());
  const Matrix<float> components = split_off_components(fitted.preprocessor, fitted.training);
  const Matrix<float> predictions =
      fit_predictions(fitted, targets, firsts, options, random, run, share);

  auto& arrays = fitted.preprocessor.arrays;
  Centring centring = balance(predictions, components, options.principal_share, share.ranks());
  arrays[array_name::output_mean] = std::move(centring.mean);
  arrays[array_name::output_spread] = std::move(centring.spread);
  fitted.training = side_by_side(predictions, components);
}

Matrix<float> embed_by_kernel(Backend& backend, const Preprocessor& preprocessor,
                              Matrix<float> samples) {
  const auto& arrays = preprocessor.arrays;
  const Matrix<float> components = split_off_components(preprocessor, samples);
  const Matrix<float> predictions =
      regression_outputs(backend, samples, arrays.at(array_name::landmarks),
                         arrays.at(array_name::weights), arrays.at(array_name::smoothing)(0, 0));
  return side_by_side(predictions, components);
}

}  // namespace taskdict
