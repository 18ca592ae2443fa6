#include "learn/preprocess/polynomial.hpp"

#include "learn/preprocess/bands.hpp"
#include "learn/preprocess/columns.hpp"
#include "learn/preprocess/monomials.hpp"
#include "learn/preprocess/principal.hpp"
#include "learn/preprocess/selection.hpp"
#include "linalg/algebra.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {
namespace {

constexpr Index cached_samples = 256;  // Whose terms stay in the cache.

using NamedArrays = std::map<std::string, Matrix<float>>;

/// With the principal components c = Vx, the damping d and the whitening within classes w:
struct SampleParts {
  Matrix<float> linear;    ///< v = x̃ / √(‖x̃‖² + floor), where x̃ is x with the components d ⊙ c.
  Matrix<float> leading;   ///< The components of v, which are the polynomial's variables.
  Matrix<float> features;  ///< u = w ⊙ c / √(‖w ⊙ c‖² + floor)
};

// rows · op(right), a batch of rows on the device at a time.
void multiply_rows(Backend& backend, ConstView rows, ConstView right, Product product,
                   View result) {
  const DeviceInput on_device(backend, right);
  for (Index first = 0; first < rows.rows; first += device_batch) {
    const Index count = std::min(device_batch, rows.rows - first);
    fill_from_device(backend, result.slice(first, count), [&](View target) {
      backend.multiply(DeviceInput(backend, rows.slice(first, count)).view(), on_device.view(),
                       product, target);
    });
  }
}

Matrix<float> components_along(Backend& backend, ConstView samples,
                               const Matrix<float>& directions) {
  Matrix<float> components(samples.rows, directions.rows());
  multiply_rows(backend, samples, directions, {.b = Transpose::yes}, components.view());
  return components;
}

void scale_row(std::span<float> row, double factor) {
  for (float& entry : row) entry *= static_cast<float>(factor);
}

SampleParts split_samples(Backend& backend, const NamedArrays& arrays, Matrix<float> samples,
                          Matrix<float> components) {
  const Matrix<float>& factors = arrays.at(array_name::factors);
  const float* constants = arrays.at(array_name::constants).data();
  Matrix<float> removed = arrays.at(array_name::principal);
  for (Index j = 0; j < removed.rows(); ++j) scale_row(removed.row(j), 1 - factors(0, j));

  SampleParts parts{std::move(samples), components, std::move(components)};
  Matrix<float> excess(std::min(device_batch, parts.linear.rows()), removed.cols());
  for (Index start = 0; start < parts.linear.rows(); start += device_batch) {
    const Index rows = std::min(device_batch, parts.linear.rows() - start);
    multiply_rows(backend, parts.leading.view().slice(start, rows), removed, {}, excess.view());
    parallel_blocks(rows, 64, [&](Index first, Index count) {
      for (Index i = start + first; i < start + first + count; ++i) {
        const std::span<float> linear = parts.linear.row(i);
        const std::span<float> leading = parts.leading.row(i);
        const std::span<float> features = parts.features.row(i);
        std::ranges::transform(linear, excess.row(i - start), linear.begin(), std::minus());
        std::ranges::transform(leading, factors.row(0), leading.begin(), std::multiplies());
        std::ranges::transform(features, factors.row(1), features.begin(), std::multiplies());
        const double shrinkage = 1 / std::sqrt(squared_norm(linear) + constants[input_floor]);
        scale_row(linear, shrinkage);
        scale_row(leading, shrinkage);
        scale_row(features, 1 / std::sqrt(squared_norm(features) + constants[feature_floor]));
      }
    });
  }
  return parts;
}

// A row for each entry of v and then for each monomial, and a column for each of these samples.
Matrix<float> terms_of(const SampleParts& parts, const Matrix<float>& monomials, Index first,
                       Index count) {
  const Index width = parts.linear.cols();
  Matrix<float> terms(width + monomials.rows(), count);
  Matrix<float> variables(parts.leading.cols(), count);
  transpose_into(parts.linear.view().slice(first, count), terms.view());
  transpose_into(parts.leading.view().slice(first, count), variables.view());
  evaluate_monomials(monomials, variables, terms.view().slice(width, monomials.rows()));
  return terms;
}

void subtract_from_terms(Matrix<float>& terms, std::span<const double> means) {
  parallel_blocks(terms.rows(), 64, [&](Index first, Index count) {
    for (Index t = first; t < first + count; ++t) {
      for (float& entry : terms.row(t)) entry -= static_cast<float>(means[t]);
    }
  });
}

std::vector<double> term_means(const SampleParts& parts, const Matrix<float>& monomials,
                               const RowPartition& share) {
  std::vector<double> means(parts.linear.cols() + monomials.rows());
  for (Index first = 0; first < share.count(); first += cached_samples) {
    const Matrix<float> batch =
        terms_of(parts, monomials, first, std::min(cached_samples, share.count() - first));
    parallel_for(batch.rows(), [&](Index t) {
      means[t] += std::reduce(batch.row(t).begin(), batch.row(t).end(), 0.0F);
    });
  }
  share.ranks().sum(means);
  for (double& mean : means) mean /= static_cast<double>(share.total());
  return means;
}

// Classes are searched by angle, so their samples get unit length. Other targets keep their size.
Matrix<float> joined(const NamedArrays& arrays, const Matrix<float>& outputs,
                     Matrix<float> features) {
  const float* constants = arrays.at(array_name::constants).data();
  scale_by(features, constants[feature_weight]);
  Matrix<float> samples = side_by_side(outputs, features);
  parallel_blocks(samples.rows(), 256, [&](Index first, Index count) {
    for (Index i = first; i < first + count; ++i) {
      std::ranges::transform(arrays.at(array_name::biases).values(), samples.row(i),
                             samples.row(i).begin(), std::plus());
      if (constants[scores_classes] != 0) scale_to_unit_norm(samples.row(i));
    }
  });
  return samples;
}

// The variance of each component's class means.
std::vector<double> variances_between(const Matrix<float>& components, const TargetSet& targets,
                                      const RowPartition& share) {
  std::vector<double> variances(components.cols());
  if (targets.kind != TargetKind::classes) return variances;
  Matrix<double> sums(std::ssize(targets.names), components.cols());
  for (const Index i : share.rows()) {
    const std::span<double> sum = sums.row(targets.labels[i][0]);
    std::ranges::transform(sum, components.row(i - share.first()), sum.begin(), std::plus());
  }
  share.ranks().sum(sums.values());
  std::vector<double> counts(sums.rows());
  for (const int label : targets.classes()) ++counts[label];
  for (Index c = 0; c < sums.rows(); ++c) {
    for (Index j = 0; j < sums.cols(); ++j)
      variances[j] +=
          sums(c, j) * sums(c, j) / std::max(counts[c], 1.0) / static_cast<double>(share.total());
  }
  return variances;
}

// Stores d and w, and the floors of the lengths. Returns about the variances of the components of
// v. Only these few numbers see the classes' scatter: whitening all of it would mark the training
// samples with their labels.
std::vector<double> fit_factors(NamedArrays& arrays, std::vector<double> variances,
                                std::span<const double> between, Index columns, double damping) {
  constexpr double regression_damping = 3;  // So many times as strong as that of the features.
  constexpr Index most_columns = 1000;      // More mostly add weak directions.
  const double ridge = damping / static_cast<double>(std::min(columns, most_columns));
  const double within = std::max(1 - std::reduce(between.begin(), between.end()), 1e-3);
  const auto factor = [&](double variance) {
    return ridge == 0 ? 1 : 1 / std::sqrt(1 + std::max(variance, 0.0) / ridge);
  };
  Matrix<double> factors(2, std::ssize(variances));
  double input_energy = 1;
  double feature_energy = 0;
  for (Index j = 0; j < factors.cols(); ++j) {
    factors(0, j) = factor(regression_damping * variances[j]);
    factors(1, j) = factor((variances[j] - between[j]) / within);
    feature_energy += variances[j] * factors(1, j) * factors(1, j);
    input_energy -= variances[j];
    input_energy += variances[j] *= factors(0, j) * factors(0, j);
  }
  input_energy = std::max(input_energy, std::reduce(variances.begin(), variances.end()));
  // Lengths are noise in many dimensions, and say much in few. There the floor is as high as they
  // are.
  const double floor = std::min(1.0, 4 * squared_norm(variances) / (input_energy * input_energy));
  for (double& variance : variances) variance /= input_energy * (1 + floor);
  arrays[array_name::factors] = factors.cast<float>();
  Matrix<float>& constants = arrays[array_name::constants] = {1, polynomial_constants};
  constants(0, input_floor) = static_cast<float>(floor * input_energy);
  constants(0, feature_floor) = static_cast<float>(floor * feature_energy);
  return variances;
}

// Few samples afford many terms, since the regression is then solved for the samples.
Index term_count(Index samples) {
  if (samples <= 3072) return std::clamp<Index>(8 * samples, 256, 6144);
  return samples <= 32'768 ? 2560 : 2048;
}

struct PolynomialSettings {
  double growth;
  double ridge;
  double share;
};

PolynomialSettings choose_settings(const SampleParts& parts, const Matrix<float>& monomials,
                                   const TargetSet& targets, std::span<const Index> rows,
                                   const EmbeddingOptions& options, const RowPartition& share) {
  SampleParts few{share.select_rows(parts.linear, rows), share.select_rows(parts.leading, rows),
                  share.select_rows(parts.features, rows)};
  Matrix<float> terms = terms_of(few, monomials, 0, std::ssize(rows));
  subtract_from_terms(terms, term_means(few, monomials, RowPartition(terms.cols())));
  std::vector<int> degrees = degrees_of(monomials, few.leading.cols());
  degrees.insert(degrees.begin(), few.linear.cols(), 1);
  const TargetSet own = targets.select(rows);
  const PolynomialSmoothing smoothing =
      choose_growth(terms, degrees, own, share.total(), options.ridge);
  PolynomialSettings chosen{smoothing.growth, smoothing.ridge, options.feature_share};
  if (chosen.share > 0) return chosen;

  // Label sets and scores have no classes to hold out, and are predicted from the outputs' size.
  chosen.share = 0.05;
  if (targets.kind != TargetKind::classes) return chosen;
  scale_by(few.features, 1 / std::sqrt(mean_square_norm(few.features) + 1e-30));
  chosen.share = choose_feature_share(smoothing, few.features, own).value_or(0.3);
  // Few bits must first tell the classes apart.
  const auto bits = static_cast<double>(options.bits);
  if (bits > 0)
    chosen.share =
        std::min(chosen.share, bits / (bits + static_cast<double>(targets.names.size())));
  return chosen;
}

// What Y's centring took from each class's score, less its mean: the largest score is then the
// likeliest class, however uneven their sizes.
std::vector<double> class_priors(const TargetSet& targets, Index outputs) {
  std::vector<double> priors(outputs);
  if (targets.kind != TargetKind::classes) return priors;
  for (const int label : targets.classes())
    priors[label] += 1.0 / static_cast<double>(targets.size());
  const double spread = std::sqrt(1 - squared_norm(priors));
  for (double& prior : priors) prior = (prior - 1.0 / static_cast<double>(outputs)) / spread;
  return priors;
}

}  // namespace

void fit_polynomial_embedding(FittedPreprocessor& fitted, const TargetSet& targets,
                              std::span<const Index> firsts, const EmbeddingOptions& options,
                              Random random, const Run& run, const RowPartition& share) {
  NamedArrays& arrays = fitted.preprocessor.arrays;
  Communicator& ranks = share.ranks();
  run.monitor.begin("embedding", 1 + landmark_steps(share.count()));

  // K bits span at most K directions.
  const Index directions = options.bits == 0 ? 512 : std::clamp<Index>(options.bits, 256, 512);
  Components principal =
      components_of(run.backend, fitted.training, directions, random.fork("principal"), share);
  Matrix<float> components = components_along(run.backend, fitted.training, principal.directions);
  arrays[array_name::principal] = std::move(principal.directions);
  const std::vector<double> variances =
      fit_factors(arrays, principal.variances, variances_between(components, targets, share),
                  fitted.training.cols(), options.damping);
  SampleParts parts =
      split_samples(run.backend, arrays, std::move(fitted.training), std::move(components));

  Matrix<float>& monomials = arrays[array_name::monomials] =
      strongest_monomials(variances, options.terms > 0 ? options.terms : term_count(share.total()));
  const auto [growth, ridge, feature_share] =
      choose_settings(parts, monomials, targets,
                      draw_distinct_trial(targets, firsts, random.fork("trial")), options, share);
  for (Index t = 0; t < monomials.rows(); ++t)
    monomials(t, 2) *= static_cast<float>(std::sqrt(growth));
  arrays[array_name::choices] = Matrix<double>(1, 3, {growth, ridge, feature_share}).cast<float>();
  run.monitor.advance(fmt::format("growth {:.3g}, ridge {:.3g}, feature share {:.2g}", growth,
                                  ridge, feature_share));

  const std::vector<double> means = term_means(parts, monomials, share);
  const auto centred_terms = [&](Index first, Index count) {
    Matrix<float> terms = terms_of(parts, monomials, first, count);
    subtract_from_terms(terms, means);
    return terms;
  };
  Matrix<float> wanted = centred_targets(targets.select(share.rows()), ranks);
  auto [landmarks, weights, outputs] =
      regress_on_terms(centred_terms, wanted, ridge, run, {firsts, wanted, share});
  parts.linear = parts.leading = wanted = {};

  const double scale = std::sqrt((1 - feature_share) / (mean_square_norm(outputs, ranks) + 1e-20));
  scale_by(weights, scale);
  scale_by(outputs, scale);
  // New samples' terms are not centred: the biases do that for them.
  const Matrix<double> shift = product_of(Matrix<double>(1, std::ssize(means), means),
                                          weights.cast<double>(), {.scale = -1});
  subtract_from_rows(outputs, {shift.values().begin(), shift.values().end()});
  Matrix<double> biases(1, outputs.cols(), class_priors(targets, outputs.cols()));
  for (Index c = 0; c < biases.cols(); ++c) biases(0, c) = scale * biases(0, c) + shift(0, c);
  arrays[array_name::weights] = std::move(weights);
  arrays[array_name::biases] = biases.cast<float>();
  Matrix<float>& constants = arrays.at(array_name::constants);
  constants(0, feature_weight) =
      static_cast<float>(std::sqrt(feature_share / mean_square_norm(parts.features, ranks)));
  constants(0, scores_classes) = targets.kind == TargetKind::classes ? 1 : 0;
  fitted.training = joined(arrays, outputs, std::move(parts.features));
}

Matrix<float> embed_by_polynomial(Backend& backend, const Preprocessor& preprocessor,
                                  Matrix<float> samples) {
  const NamedArrays& arrays = preprocessor.arrays;
  Matrix<float> components = components_along(backend, samples, arrays.at(array_name::principal));
  SampleParts parts = split_samples(backend, arrays, std::move(samples), std::move(components));
  const DeviceInput weights(backend, arrays.at(array_name::weights));
  Matrix<float> outputs(parts.linear.rows(), weights.view().cols);
  for (Index first = 0; first < outputs.rows(); first += cached_samples) {
    const Index count = std::min(cached_samples, outputs.rows() - first);
    const Matrix<float> terms = terms_of(parts, arrays.at(array_name::monomials), first, count);
    fill_from_device(backend, outputs.view().slice(first, count), [&](View target) {
      backend.multiply(DeviceInput(backend, terms).view(), weights.view(), {.a = Transpose::yes},
                       target);
    });
  }
  return joined(arrays, outputs, std::move(parts.features));
}

Matrix<float> class_offsets(const Preprocessor& preprocessor) {
  const NamedArrays& arrays = preprocessor.arrays;
  if (!arrays.contains(array_name::constants) ||
      arrays.at(array_name::constants)(0, scores_classes) == 0)
    return {};
  Matrix<float> offsets =
      first_columns(arrays.at(array_name::output_mean), arrays.at(array_name::biases).cols());
  const float spread = arrays.at(array_name::output_spread)(0, 0);
  scale_by(offsets, spread > 0 ? 1 / spread : 0);
  return offsets;
}

}  // namespace taskdict
