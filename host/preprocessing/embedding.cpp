#include "preprocessing/embedding.hpp"

#include <fmt/core.h>

#include <cmath>
#include <functional>

#include "core/algebra.hpp"
#include "preprocessing/arrays.hpp"
#include "preprocessing/columns.hpp"
#include "preprocessing/principal.hpp"
#include "preprocessing/regression.hpp"
#include "preprocessing/selection.hpp"

namespace taskdict {
namespace {

Matrix<double> centred_targets(const Targets& targets) {
  Matrix<float> matrix = targets.matrix();
  const Centring centring = fit_centring(matrix);
  centre(matrix, centring.mean, centring.spread);
  return matrix.cast<double>();
}

// Gives the principal components `share` of the variance, and the predictions the rest.
Centring balance(const Matrix<float>& predictions, const Matrix<float>& components, double share) {
  Centring left = fit_centring(predictions);
  Centring right = fit_centring(components);
  if (components.cols() > 0 && left.spread(0, 0) > 0) {
    scale_by(left.spread, 1 / std::sqrt(1 - share));
    scale_by(right.spread, 1 / std::sqrt(share));
  }
  return {side_by_side(left.mean, right.mean), side_by_side(left.spread, right.spread)};
}

// Stores the landmarks, the smoothing and the weights, and returns the leave-one-out predictions.
Matrix<float> fit_predictions(FittedPreprocessor& fitted, const Matrix<double>& targets,
                              const EmbeddingOptions& options, Random random, Progress& progress) {
  const Matrix<float>& samples = fitted.training;
  const bool exact = samples.rows() <= options.landmarks;
  progress.begin("embedding", 1 + (exact ? 1 : landmark_steps(samples.rows())));

  Smoothing smoothing = choose_smoothing(samples, targets, {options.bandwidth, options.ridge},
                                         random.fork("smoothing"));
  smoothing.bandwidth = static_cast<float>(smoothing.bandwidth);  // As it is stored.
  const std::string note =
      fmt::format("bandwidth {:.3g}, ridge {:.3g}", smoothing.bandwidth, smoothing.ridge);
  progress.advance(note);

  Matrix<float> landmarks =
      samples.select_rows(draw_subset(samples.rows(), options.landmarks, random.fork("landmarks")));
  Regression regression =
      exact ? regress_exactly(samples, targets, smoothing)
            : regress_on_landmarks(samples, targets, landmarks, smoothing, progress);
  if (exact) progress.advance(note);

  auto& arrays = fitted.preprocessor.arrays;
  arrays[array_name::landmarks] = std::move(landmarks);
  arrays[array_name::smoothing] =
      Matrix<double>(1, 2, {smoothing.bandwidth, smoothing.ridge}).cast<float>();
  arrays[array_name::weights] = std::move(regression.weights);
  return std::move(regression.left_out);
}

}  // namespace

bool targets_vary(const Targets& targets) {
  const auto vary = [](const auto& values) {
    return std::ranges::adjacent_find(values, std::not_equal_to{}) != values.end();
  };
  if (targets.kind == TargetKind::none) return false;
  return targets.kind == TargetKind::scores ? vary(targets.scores) : vary(targets.labels);
}

void fit_embedding(FittedPreprocessor& fitted, const Targets& targets,
                   const EmbeddingOptions& options, Random random, Progress& progress) {
  auto& arrays = fitted.preprocessor.arrays;
  const Matrix<float> predictions =
      fit_predictions(fitted, centred_targets(targets), options, random, progress);

  Matrix<float> components(predictions.rows(), 0);
  if (options.principal > 0 && options.principal_share > 0) {
    arrays[array_name::principal] =
        leading_components(fitted.training, options.principal, random.fork("principal")).directions;
    components = project(std::move(fitted.training), arrays[array_name::principal]);
  }
  Centring centring = balance(predictions, components, options.principal_share);
  arrays[array_name::output_mean] = std::move(centring.mean);
  arrays[array_name::output_spread] = std::move(centring.spread);
  fitted.training = side_by_side(predictions, components);
}

Matrix<float> embed(const Preprocessor& preprocessor, const Matrix<float>& samples) {
  const auto& arrays = preprocessor.arrays;
  Matrix<float> predictions =
      regression_outputs(samples, arrays.at(array_name::landmarks), arrays.at(array_name::weights),
                         arrays.at(array_name::smoothing)(0, 0));
  if (!arrays.contains(array_name::principal)) return predictions;
  return side_by_side(predictions,
                      product_of(samples, arrays.at(array_name::principal), {.b = Transpose::yes}));
}

}  // namespace taskdict
