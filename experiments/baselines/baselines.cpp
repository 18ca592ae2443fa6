#include "baselines/baselines.hpp"

#include "baselines/class_attributes.hpp"
#include "baselines/hashing.hpp"
#include "learn/predict/agreement.hpp"
#include "linalg/algebra.hpp"
#include "linalg/vectors.hpp"
#include "search/retrieval.hpp"

namespace taskdict {
namespace {

// The first of each list wins among equals, and where the samples are too few to judge.
constexpr std::array ridges = {1.0, 3.0, 10.0, 0.3, 0.1, 0.01};
constexpr std::array kernel_gammas = {1.0, 0.5, 0.25, 0.125, 2.0, 4.0, 8.0};
constexpr std::array correlation_powers = {1.0, 0.5, 0.0, 2.0};
constexpr std::array alternations = {2.0, 1.0, 5.0};
constexpr std::array novelties = {3.0, 10.0, 1.0, 0.3};

}  // namespace

Predictor fit_code_predictor(const Bits& codes, const TargetSet& targets,
                             const PredictorOptions& options, Random random) {
  Matrix<float> identity(codes.cols(), codes.cols());
  for (Index k = 0; k < codes.cols(); ++k) identity(k, k) = 1;
  return fit_predictor({codes.unpacked(), codes, identity, {1, codes.cols()}},
                       targets.without_unused_names(), options, random);
}

Baselines::Baselines(LabelledSamples training, LabelledSamples validation)
    : training_(std::move(training)),
      validation_(std::move(validation)),
      labels_(training_.targets.matrix()) {
  subtract_from_rows(labels_, column_means(labels_));
}

RealClassifier Baselines::svm() {
  constexpr double rough = 1e-2;
  constexpr double fine = 1e-3;
  const auto fit = [](Baselines& on, double ridge, double tolerance) {
    return fit_real_svm(on.least_squares(), on.training_.targets.without_unused_names(), ridge,
                        tolerance);
  };
  const double ridge = choose(ridges, [&](Baselines& on, double setting) {
    const auto& [samples, targets] = on.validation_;
    return label_f1(classify(fit(on, setting, rough), samples), targets);
  });
  return fit(*this, ridge, fine);
}

Hash Baselines::lsh(Index bits, Random random) const {
  return random_hyperplanes(training_.samples.cols(), bits, random);
}

Hash Baselines::sklsh(Index bits, Random random) {
  const Matrix<float>& samples = training_.samples;
  const double mean_square = squared_norm(samples.values()) / samples.rows();
  const auto fit = [&](double gamma) {
    return random_waves(samples.cols(), bits, gamma / mean_square, random);
  };
  return fit(choose(kernel_gammas,
                    [&](Baselines& on, double gamma) { return on.validation_score(fit(gamma)); }));
}

Hash Baselines::spectral_hashing(Index bits) {
  return spectral_hash(training_.samples, least_squares().components(), bits);
}

Hash Baselines::itq(Index bits, Random random) {
  return quantise(training_.samples, first_directions(least_squares().components(), bits), bits,
                  random);
}

// The rotated canonical variates are mixtures of the predicted labels, and so class attributes.
Hash Baselines::cca_itq(Index bits, Random random) {
  constexpr Index rough_iterations = 3;
  const auto table = [&](Baselines& on, double ridge, double power, Index iterations) {
    const LeastSquares& regression = on.least_squares();
    const Matrix<float> outputs =
        product_of(regression.coordinates(), regression.weights(on.labels_, ridge));
    const Matrix<float> mixtures = canonical_mixtures(outputs, on.labels_, bits, power);
    return quantise(outputs, mixtures, bits, random, iterations).directions.transposed();
  };
  const auto score = [&](Baselines& on, double ridge, double power) {
    return on.validation_score(
        on.predict_attributes(table(on, ridge, power, rough_iterations), ridge));
  };
  const double ridge = choose(ridges, [&](Baselines& on, double r) { return score(on, r, 1); });
  const double power =
      choose(correlation_powers, [&](Baselines& on, double p) { return score(on, ridge, p); });
  return with_left_out_codes(table(*this, ridge, power, itq_iterations), ridge);
}

Hash Baselines::designed(Index bits, Random random) {
  const auto table = [&](const Baselines& on, double novelty) {
    const auto& [samples, targets] = on.training_;
    return designed_attributes(proximity_laplacian(samples, targets), bits, novelty, random);
  };
  const double novelty = choose(novelties, [&](Baselines& on, double setting) {
    return on.validation_score(on.predict_attributes(table(on, setting), ridges.front()));
  });
  return class_attributes(table(*this, novelty));
}

Hash Baselines::classemes() {
  Matrix<float> identity(labels_.cols(), labels_.cols());
  for (Index c = 0; c < identity.rows(); ++c) identity(c, c) = 1;
  return class_attributes(identity);
}

// From the signs of rotated principal components, the codes and their classifiers are fitted in
// turn.
Hash Baselines::dbc(Index bits, Random random) {
  const auto table = [&](Baselines& on, double rounds) {
    const auto& [samples, targets] = on.training_;
    const Hash start =
        quantise(samples, first_directions(on.least_squares().components(), bits), bits, random, 0);
    const Matrix<float> predicted = on.least_squares().left_out(on.labels_, ridges.front());
    Matrix<float> codes = discriminative_attributes(hash_outputs(start, samples), targets);
    for (int round = 1; round < rounds; ++round)
      codes = discriminative_attributes(product_of(predicted, codes), targets);
    return codes;
  };
  const double rounds = choose(alternations, [&](Baselines& on, double setting) {
    return on.validation_score(on.predict_attributes(table(on, setting), ridges.front()));
  });
  return class_attributes(table(*this, rounds));
}

Hash Baselines::class_attributes(ConstView table) {
  return with_left_out_codes(table, choose(ridges, [&](Baselines& on, double ridge) {
                               return on.validation_score(on.predict_attributes(table, ridge));
                             }));
}

double Baselines::choose(std::span<const double> settings, const SettingScore& score) {
  constexpr Index least_to_divide = 20;
  const bool validates = validation_.samples.rows() > 0;
  if (!validates && training_.samples.rows() < least_to_divide) return settings.front();
  Baselines& on = validates ? *this : inner_split();
  std::vector<double> scores;
  for (const double setting : settings) scores.push_back(score(on, setting));
  return settings[std::ranges::max_element(scores) - scores.begin()];
}

double Baselines::validation_score(const Hash& hash) const {
  const Bits codes = hash_samples(hash, training_.samples);
  const Bits held_out = hash_samples(hash, validation_.samples);
  if (training_.targets.kind != TargetKind::classes) {
    return hamming_retrieval(held_out, validation_.targets, codes, training_.targets, 1).scores.map;
  }
  const Predictor predictor =
      fit_code_predictor(codes, training_.targets, {.kind = PredictorKind::means}, Random(0));
  return accuracy(predict(predictor, held_out), validation_.targets);
}

Baselines& Baselines::inner_split() {
  if (inner_split_) return *inner_split_;
  const auto& [samples, targets] = training_;
  const std::vector<Index> held = some_of(samples.rows(), samples.rows() / 4, Random(0));
  std::vector<Index> kept = numbers_between(0, samples.rows());
  std::erase_if(kept, [&](Index i) { return std::ranges::binary_search(held, i); });
  LabelledSamples fitting{samples.select_rows(kept), targets.select(kept)};
  LabelledSamples held_out{samples.select_rows(held), targets.select(held)};
  const std::vector<double> mean = column_means(fitting.samples);
  subtract_from_rows(fitting.samples, mean);
  subtract_from_rows(held_out.samples, mean);
  inner_split_ = std::make_unique<Baselines>(std::move(fitting), std::move(held_out));
  return *inner_split_;
}

const LeastSquares& Baselines::least_squares() {
  return least_squares_ ? *least_squares_ : least_squares_.emplace(training_.samples);
}

// Least squares onto the attributes YT is that onto the labels Y, times T.
Hash Baselines::predict_attributes(ConstView table, double ridge) {
  const LeastSquares& regression = least_squares();
  return {regression.directions(product_of(regression.weights(labels_, ridge), table)), {}};
}

Hash Baselines::with_left_out_codes(ConstView table, double ridge) {
  Hash hash = predict_attributes(table, ridge);
  hash.left_out = positive_entries(product_of(least_squares().left_out(labels_, ridge), table));
  return hash;
}

}  // namespace taskdict
