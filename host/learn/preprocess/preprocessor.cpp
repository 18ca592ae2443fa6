#include "learn/preprocess/preprocessor.hpp"

#include <cmath>
#include <numeric>

#include "core/error.hpp"
#include "core/row_partition.hpp"
#include "learn/preprocess/arrays.hpp"
#include "learn/preprocess/columns.hpp"
#include "learn/preprocess/embedding.hpp"
#include "learn/preprocess/normalisation.hpp"
#include "learn/preprocess/projection.hpp"
#include "learn/preprocess/validation.hpp"

namespace taskdict {
namespace {

void fit_first_centring(FittedPreprocessor& fitted, const PreprocessOptions& options,
                        const RowPartition& share) {
  Matrix<float>& samples = fitted.training;
  const std::vector<Index> standardised = options.normalisation == Normalisation::standardise
                                              ? block_widths(options, samples.cols())
                                              : std::vector<Index>();
  Centring centring = fit_centring(samples, standardised, share.ranks());
  if (std::ranges::max(centring.spread.values()) == 0) {
    throw input_error(
        "all {} samples have the same features{}", share.total(),
        options.normalisation == Normalisation::none ? "" : " after preprocess.normalisation");
  }
  centre(samples, centring.mean, centring.spread);
  fitted.preprocessor.arrays[array_name::mean] = std::move(centring.mean);
  fitted.preprocessor.arrays[array_name::spread] = std::move(centring.spread);
}

void fit_projection(FittedPreprocessor& fitted, const PreprocessOptions& options, Random random,
                    const Run& run, const RowPartition& share) {
  Matrix<float>& samples = fitted.training;
  run.monitor.begin("principal components", 1);
  Matrix<float> projection = project_on_components(run.backend, samples, options, random, share);
  const double factor = 1 / std::sqrt(mean_square_norm(samples, share.ranks()));
  scale_by(samples, factor);
  scale_by(projection, factor);
  fitted.preprocessor.arrays[array_name::projection] = std::move(projection);
  run.monitor.advance(fmt::format("{} kept", samples.cols()));
}

// Without an embedding this only removes the rounding of the first mean, which shows when features
// lie far from 0.
void fit_last_centring(FittedPreprocessor& fitted, Communicator& ranks) {
  Centring centring = fit_centring(fitted.training, {}, ranks);
  fitted.preprocessor.arrays[array_name::output_mean] = std::move(centring.mean);
  fitted.preprocessor.arrays[array_name::output_spread] = std::move(centring.spread);
}

}  // namespace

FittedPreprocessor fit_preprocessor(Matrix<float> features, const TargetSet& targets,
                                    const PreprocessOptions& options, Random random,
                                    const Run& run) {
  const RowPartition share(features.rows(), run.ranks);
  check_preprocessing(share.total(), features.cols(), targets, options);
  normalise_blocks(features, options);
  FittedPreprocessor fitted{{}, std::move(features)};
  fit_first_centring(fitted, options, share);
  if (needs_projection(options, fitted.training.cols()))
    fit_projection(fitted, options, random.fork("projection"), run, share);
  if (options.embedding.enabled && targets_vary(targets)) {
    fit_embedding(fitted, targets, options.embedding, random, run, share);
  } else {
    fit_last_centring(fitted, run.ranks);
  }
  const auto& arrays = fitted.preprocessor.arrays;
  for (const auto& [name, array] : arrays)
    share.require_agreement(std::accumulate(array.values().begin(), array.values().end(), 0.0));
  centre(fitted.training, arrays.at(array_name::output_mean), arrays.at(array_name::output_spread));
  return fitted;
}

Matrix<float> centre_features(const Preprocessor& preprocessor, const PreprocessOptions& options,
                              Matrix<float> features) {
  const Index expected = dimensions_of(preprocessor, options).input;
  if (features.cols() != expected) {
    throw input_error("the features have {} columns, but the model was trained on {}",
                      features.cols(), expected);
  }
  const auto& arrays = preprocessor.arrays;
  normalise_blocks(features, options);
  centre(features, arrays.at(array_name::mean), arrays.at(array_name::spread));
  return features;
}

Matrix<float> preprocess(Backend& backend, const Preprocessor& preprocessor,
                         const PreprocessOptions& options, Matrix<float> features) {
  const auto& arrays = preprocessor.arrays;
  features = centre_features(preprocessor, options, std::move(features));
  if (arrays.contains(array_name::projection)) {
    features = project(backend, std::move(features), arrays.at(array_name::projection));
  }
  if (arrays.contains(array_name::landmarks))
    features = embed(backend, preprocessor, std::move(features));
  centre(features, arrays.at(array_name::output_mean), arrays.at(array_name::output_spread));
  return features;
}

std::optional<AffineMap> affine_rest(const Preprocessor& preprocessor) {
  const auto& arrays = preprocessor.arrays;
  if (!arrays.contains(array_name::projection) || arrays.contains(array_name::landmarks))
    return std::nullopt;
  AffineMap map{arrays.at(array_name::projection), arrays.at(array_name::output_mean)};
  for (Index k = 0; k < map.linear.rows(); ++k) {
    const float spread = arrays.at(array_name::output_spread)(0, k);
    const float factor = spread == 0 ? 0 : 1 / spread;
    for (float& entry : map.linear.row(k)) entry *= factor;
    map.offset(0, k) *= -factor;
  }
  return map;
}

}  // namespace taskdict
