#include "learn/preprocess/preprocessor.hpp"

#include <cmath>
#include <numeric>
#include <set>

#include "core/classes.hpp"
#include "core/error.hpp"
#include "core/row_partition.hpp"
#include "learn/preprocess/columns.hpp"
#include "learn/preprocess/embedding.hpp"
#include "learn/preprocess/monomials.hpp"
#include "learn/preprocess/polynomial.hpp"
#include "learn/preprocess/principal.hpp"
#include "learn/preprocess/units.hpp"

namespace taskdict {
namespace {

void check_range(std::string_view key, double value, double least, double most = 1e12) {
  if (value >= least && value <= most) return;
  throw input_error("{}: {} is outside {:g} to {:g}", key, value, least, most);
}

// Checks a Preprocessor's arrays one by one, and then that it holds no others.
class ArrayCheck {
 public:
  static constexpr Index any = -1;

  explicit ArrayCheck(const Preprocessor& preprocessor) : arrays_(preprocessor.arrays) {}

  const Matrix<float>& expect(const std::string& name, Index rows, Index cols) {
    if (!arrays_.contains(name)) throw input_error("the preprocessor has no array '{}'", name);
    const Matrix<float>& array = arrays_.at(name);
    if (array.size() == 0 || (rows != any && array.rows() != rows) ||
        (cols != any && array.cols() != cols)) {
      throw input_error("the preprocessor's array '{}' is {} × {}, which does not fit the others",
                        name, array.rows(), array.cols());
    }
    if (!std::ranges::all_of(array.values(), [](float entry) { return std::isfinite(entry); })) {
      throw input_error("the preprocessor's array '{}' has an entry that is not finite", name);
    }
    seen_.insert(name);
    return array;
  }

  void expect_no_more() const {
    for (const auto& [name, array] : arrays_) {
      if (seen_.contains(name)) continue;
      throw input_error("the preprocessor has an array '{}' that its settings do not use", name);
    }
  }

 private:
  const std::map<std::string, Matrix<float>>& arrays_;
  std::set<std::string> seen_;
};

bool needs_projection(const PreprocessOptions& options, Index columns) {
  return options.whiten || (options.components > 0 && options.components < columns);
}

// The number of columns that come out, when `columns` go in.
Index check_embedding(ArrayCheck& check, const EmbeddingOptions& options, Index columns) {
  constexpr Index any = ArrayCheck::any;
  if (check.expect(array_name::smoothing, 1, 2)(0, 0) <= 0) {
    throw input_error("the preprocessor's array 'smoothing' has a bandwidth that is not positive");
  }
  if (options.damping > 0) check.expect(array_name::damping, any, columns);
  const Index landmarks = check.expect(array_name::landmarks, any, columns).rows();
  const Index targets = check.expect(array_name::weights, landmarks, any).cols();
  if (!has_principal(options)) return targets;
  return targets + check.expect(array_name::principal, any, columns).rows();
}

Index check_polynomial(ArrayCheck& check, Index columns) {
  constexpr Index any = ArrayCheck::any;
  const Index components = check.expect(array_name::principal, any, columns).rows();
  check.expect(array_name::factors, 2, components);
  check.expect(array_name::choices, 1, 3);
  const Matrix<float>& constants = check.expect(array_name::constants, 1, polynomial_constants);
  const Matrix<float>& monomials = check.expect(array_name::monomials, any, 3);
  if (constants(0, input_floor) <= 0 || constants(0, feature_floor) <= 0 ||
      !are_monomials(monomials, components))
    throw input_error(
        "the preprocessor's array 'constants' or 'monomials' has an entry that is out of range");
  const Index targets = check.expect(array_name::weights, columns + monomials.rows(), any).cols();
  check.expect(array_name::biases, 1, targets);
  return targets + components;
}

// Throws InputError if there is too little to fit, or an option is out of range.
void check_preprocessing(Index samples, Index columns, const TargetSet& targets,
                         const PreprocessOptions& options) {
  if (samples < 2 || columns < 1) {
    throw input_error(
        "the features are {} × {}, but training needs at least 2 samples and 1 column", samples,
        columns);
  }
  const Index known =
      targets.kind == TargetKind::scores ? std::ssize(targets.scores) : std::ssize(targets.labels);
  if (targets.kind != TargetKind::none && known != samples) {
    throw input_error("there are {} samples, but targets for {}", samples, known);
  }
  check_range("preprocess.components", static_cast<double>(options.components), 0);
  check_range("preprocess.whitening_ridge", options.whitening_ridge, 0);
  const EmbeddingOptions& embedding = options.embedding;
  check_range("embedding.landmarks", static_cast<double>(embedding.landmarks), 1);
  if (embedding.bandwidth != 0) check_range("embedding.bandwidth", embedding.bandwidth, 1e-6, 1e6);
  if (embedding.damping != 0) check_range("embedding.damping", embedding.damping, 1e-3);
  check_range("embedding.ridge", embedding.ridge, 0);
  check_range("embedding.terms", static_cast<double>(embedding.terms), 0);
  check_range("embedding.feature_share", embedding.feature_share, 0, 0.99);
  check_range("embedding.principal", static_cast<double>(embedding.principal), 0);
  if (!(embedding.principal_share >= 0 && embedding.principal_share < 1)) {
    throw input_error("embedding.principal_share: {} is not at least 0 and less than 1",
                      embedding.principal_share);
  }
}

void fit_first_centring(FittedPreprocessor& fitted, const PreprocessOptions& options,
                        bool standardises, const RowPartition& share) {
  Matrix<float>& samples = fitted.training;
  const std::vector<Index> standardised =
      standardises ? block_widths(options, samples.cols()) : std::vector<Index>();
  Centring centring = fit_centring(samples, standardised, share.ranks());
  if (std::ranges::max(centring.spread.values()) == 0) {
    throw input_error(
        "all {} samples have the same features{}", share.total(),
        scales_each_sample(options.normalisation) ? " after preprocess.normalisation" : "");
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
  const bool embeds = options.embedding.enabled && targets_vary(targets);
  const std::vector<Index> firsts =
      embeds ? first_copies<float>(features, run.ranks) : std::vector<Index>();
  const bool needs_it = options.normalisation == Normalisation::automatic &&
                        needs_standardising(features, targets, random.fork("units"), share);
  if (needs_it) run.note("The columns seem to be in different units, so each is standardised.");
  FittedPreprocessor fitted{{}, std::move(features)};
  fit_first_centring(fitted, options,
                     needs_it || options.normalisation == Normalisation::standardise, share);
  if (needs_projection(options, fitted.training.cols()))
    fit_projection(fitted, options, random.fork("projection"), run, share);
  if (embeds && options.embedding.kind == EmbeddingKind::kernel) {
    fit_kernel_embedding(fitted, targets, firsts, options.embedding, random, run, share);
  } else {
    if (embeds)
      fit_polynomial_embedding(fitted, targets, firsts, options.embedding, random, run, share);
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
  const auto& arrays = preprocessor.arrays;
  const Index expected = arrays.at(array_name::mean).cols();
  if (features.cols() != expected) {
    throw input_error("the features have {} columns, but the model was trained on {}",
                      features.cols(), expected);
  }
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
    features = embed_by_kernel(backend, preprocessor, std::move(features));
  if (arrays.contains(array_name::monomials))
    features = embed_by_polynomial(backend, preprocessor, std::move(features));
  centre(features, arrays.at(array_name::output_mean), arrays.at(array_name::output_spread));
  return features;
}

std::optional<AffineMap> affine_rest(const Preprocessor& preprocessor) {
  const auto& arrays = preprocessor.arrays;
  if (!arrays.contains(array_name::projection) || arrays.contains(array_name::weights))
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

Dimensions dimensions_of(const Preprocessor& preprocessor, const PreprocessOptions& options) {
  ArrayCheck check(preprocessor);
  const Index input = check.expect(array_name::mean, 1, ArrayCheck::any).cols();
  check.expect(array_name::spread, 1, input);
  block_widths(options, input);
  Index columns = input;
  if (needs_projection(options, input)) {
    columns = check.expect(array_name::projection, ArrayCheck::any, input).rows();
  }
  if (options.embedding.enabled && preprocessor.arrays.contains(array_name::weights)) {
    columns = options.embedding.kind == EmbeddingKind::kernel
                  ? check_embedding(check, options.embedding, columns)
                  : check_polynomial(check, columns);
  }
  check.expect(array_name::output_mean, 1, columns);
  check.expect(array_name::output_spread, 1, columns);
  check.expect_no_more();
  return {input, columns};
}

}  // namespace taskdict
