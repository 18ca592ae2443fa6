#include "runner/attribute_methods.hpp"

#include "baselines/class_attributes.hpp"
#include "baselines/product_quantiser.hpp"
#include "core/error.hpp"
#include "io/array/matrix_file.hpp"
#include "io/text.hpp"
#include "learn/attributes/asymmetric.hpp"
#include "linalg/algebra.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {
namespace {

Classifier on_bits(Predictor predictor) {
  return
      [kept = std::move(predictor)](const Encoded& samples) { return predict(kept, samples.bits); };
}

Classifier on_values(RealClassifier classifier) {
  return [kept = std::move(classifier)](const Encoded& samples) {
    return classify(kept, samples.values);
  };
}

PredictorOptions with_clusters(PredictorOptions options, Index clusters) {
  options.clusters = clusters;
  return options;
}

// Other classes have a mean of their own, which the biases take up.
RealClassifier refit_svm(const EncodedSet& training, const EncodedSet& validation) {
  LabelledSamples fitting{training.samples.values, training.targets};
  LabelledSamples judging{validation.samples.values, validation.targets};
  const std::vector<double> mean = column_means(fitting.samples);
  subtract_from_rows(fitting.samples, mean);
  subtract_from_rows(judging.samples, mean);
  RealClassifier svm = Baselines(std::move(fitting), std::move(judging)).svm();
  for (Index c = 0; c < svm.directions.rows(); ++c) {
    svm.biases[c] -= std::inner_product(mean.begin(), mean.end(), &svm.directions(c, 0), 0.0);
  }
  return svm;
}

auto refit_on_values(Random random) {
  return [random](const EncodedSet& training, const EncodedSet& validation, Index clusters) {
    return on_values(clusters > 0 ? fit_real_clusters(training.samples.values, clusters, random)
                                  : refit_svm(training, validation));
  };
}

auto refit_on_bits(const PredictorOptions& options, Random random) {
  return [options, random](const EncodedSet& training, const EncodedSet&, Index clusters) {
    return on_bits(fit_code_predictor(training.samples.bits, training.targets,
                                      with_clusters(options, clusters), random));
  };
}

DistancesFrom by_cosine(const Encoded& queries, const Encoded& database) {
  Matrix<float> units = database.values;
  for (Index i = 0; i < units.rows(); ++i) scale_to_unit_norm(units.row(i));
  return [products =
              product_of(queries.values, units, {.b = Transpose::yes, .scale = -1})](Index query) {
    return std::vector(products.row(query).begin(), products.row(query).end());
  };
}

// The product of a query's real outputs with a code's signs, but for what all codes share.
DistancesFrom by_outputs(const Encoded& queries, const Encoded& database) {
  return weighted_distances(side_by_side(queries.values, {queries.values.rows(), 1}),
                            database.bits);
}

}  // namespace

Representation represent(Backend& backend, const std::shared_ptr<const TrainedBinaryModel>& trained,
                         CodeRanking ranking, Random random) {
  const auto encode = [&backend, trained](const Matrix<float>& features) {
    Encoded encoded;
    encoded.bits = encode_features(backend, trained->model, features, &encoded.values);
    return encoded;
  };
  const auto compare = [trained](const Encoded& queries, const Encoded& database) {
    const BinaryDictionary& dictionary = trained->model.encoder.dictionary;
    return weighted_distances(bit_weights(dictionary, queries.values), database.bits,
                              reconstruction_scales(dictionary, database.bits));
  };
  const auto refit = [trained, random](const EncodedSet& training, const EncodedSet&,
                                       Index clusters) {
    const BinaryModel& model = trained->model;
    return on_bits(fit_new_predictor(model.encoder, training.samples.bits, training.samples.values,
                                     training.targets,
                                     with_clusters(model.options.predictor, clusters), random));
  };
  Representation method{encode, trained->codes, on_bits(trained->model.predictor), refit};
  if (ranking == CodeRanking::asymmetric) method.compare = compare;
  return method;
}

Representation represent_by_class(Backend& backend,
                                  const std::shared_ptr<const TrainedBinaryModel>& trained,
                                  const PredictorOptions& options, Random random) {
  const Predictor& learnt = trained->model.predictor;
  const auto answers = [trained](const Bits& codes) {
    return positive_entries(predict(trained->model.predictor, codes).matrix());
  };
  const auto encode = [&backend, trained, answers](const Matrix<float>& features) {
    return Encoded{answers(encode_features(backend, trained->model, features)), {}};
  };
  const Index names = std::ssize(learnt.names);
  Predictor reading{learnt.kind, learnt.names, {names, names}, {1, names}};
  for (Index c = 0; c < names; ++c) reading.weights(c, c) = 1;
  return {encode, answers(trained->codes), on_bits(std::move(reading)),
          refit_on_bits(options, random)};
}

Matrix<float> manual_attributes(const TargetSet& all, const Words& classes, const Path& folder,
                                const FeatureProtocol& protocol) {
  if (protocol.attributes.empty())
    throw input_error("run.methods has manual-attributes, which needs data.attributes");
  const std::string source = folder / protocol.attributes;
  const Matrix<float> table = read_matrix<float>(source);
  const Path list = folder / protocol.attribute_classes;
  const Words listed = protocol.attribute_classes.empty() ? all.names : listed_classes(all, list);
  if (table.rows() != std::ssize(listed)) {
    throw input_error("{}: has {} rows, but must have one for each of these {} classes: {}", source,
                      table.rows(), listed.size(), short_list(listed));
  }
  std::vector<Index> rows;
  for (const std::string& name : classes) {
    if (const Index times = std::ranges::count(listed, name); times != 1)
      throw input_error("{}: lists {} {} times, not once", list.string(), excerpt(name), times);
    rows.push_back(std::ranges::find(listed, name) - listed.begin());
  }
  return table.select_rows(rows);
}

BaselineBench::BaselineBench(const FeatureSet& set, Path folder, const JobConfig& config,
                             const Split& known, Random random, const Run& run)
    : all_(set.targets), folder_(std::move(folder)), config_(config), random_(random) {
  PreprocessOptions options = config.attributes.preprocess;
  options.embedding.enabled = false;
  FittedPreprocessor fitted = fit_preprocessor(set.features.select_rows(known.train), {}, options,
                                               random.fork("preprocess"), run);
  prepare_ = [&backend = run.backend, options,
              preprocessor = std::make_shared<Preprocessor>(std::move(fitted.preprocessor))](
                 Matrix<float> features) {
    return features.rows() == 0 ? Matrix<float>()
                                : preprocess(backend, *preprocessor, options, std::move(features));
  };

  std::vector<Index> rows = known.train;
  rows.insert(rows.end(), known.validation.begin(), known.validation.end());
  const TargetSet both = set.targets.select(rows).without_unused_names();
  const Index count = std::ssize(known.train);
  baselines_ = std::make_unique<Baselines>(
      LabelledSamples{std::move(fitted.training), both.select(numbers_between(0, count))},
      LabelledSamples{prepare_(set.features.select_rows(known.validation)),
                      both.select(numbers_between(count, std::ssize(rows)))});
}

Representation BaselineBench::represent(FeatureMethod method, Index bits) {
  const PredictorOptions options = config_.attributes.predictor;
  const Random random = random_.fork("predictor");
  const auto& [samples, targets] = baselines_->training();
  if (method == FeatureMethod::pq) return represent_by_quantiser(bits);
  if (method == FeatureMethod::features) {
    return {
        [prepare = prepare_](Matrix<float> rows) { return Encoded{{}, prepare(std::move(rows))}; },
        {},
        on_values(options.clusters > 0 ? fit_real_clusters(samples, options.clusters, random)
                                       : baselines_->svm()),
        refit_on_values(random),
        by_cosine};
  }
  const Hash hash = fit_hash(method, bits);
  const auto encode = [hash, prepare = prepare_](Matrix<float> features) {
    Matrix<float> outputs = hash_outputs(hash, prepare(std::move(features)));
    return Encoded{positive_entries(outputs), std::move(outputs)};
  };
  const auto refit = refit_on_bits(options, random);
  const Bits codes = hash_samples(hash, samples);
  Representation result{encode, hash.left_out.rows() > 0 ? hash.left_out : codes,
                        refit({{codes, {}}, targets}, {}, options.clusters), refit};
  if (config_.feature_protocol.ranking == CodeRanking::asymmetric) result.compare = by_outputs;
  return result;
}

// Its bytes have no Hamming distance, and no linear meaning: classifiers see their reconstructions.
Representation BaselineBench::represent_by_quantiser(Index bits) {
  const auto& [samples, targets] = baselines_->training();
  const auto quantiser =
      std::make_shared<const ProductQuantiser>(samples, bits, random_.fork("pq"));
  const auto encode = [quantiser, prepare = prepare_](Matrix<float> features) {
    Matrix<float> values = prepare(std::move(features));
    return Encoded{quantiser->encode(values), std::move(values)};
  };
  const auto refit = [quantiser, fit = refit_on_values(random_.fork("predictor"))](
                         const EncodedSet& training, const EncodedSet& validation,
                         Index clusters) -> Classifier {
    const auto decoded = [quantiser](const Encoded& some) {
      return Encoded{{}, quantiser->decode(some.bits)};
    };
    const Classifier classifier = fit({decoded(training.samples), training.targets},
                                      {decoded(validation.samples), validation.targets}, clusters);
    return [classifier, decoded](const Encoded& some) { return classifier(decoded(some)); };
  };
  const auto compare = [quantiser](const Encoded& queries, const Encoded& database) {
    return table_distances(
        [quantiser, &queries](Index query) { return quantiser->tables(queries.values.row(query)); },
        database.bits);
  };
  const Bits codes = quantiser->encode(samples);
  return {encode, codes, refit({{codes, {}}, targets}, {}, config_.attributes.predictor.clusters),
          refit, compare};
}

Hash BaselineBench::fit_hash(FeatureMethod method, Index bits) {
  const Random random = random_.fork(name_of(method, feature_method_names()));
  const Words& names = baselines_->training().targets.names;
  switch (method) {
    case FeatureMethod::manual_attributes:
      return baselines_->class_attributes(
          manual_attributes(all_, names, folder_, config_.feature_protocol));
    case FeatureMethod::random_attributes:
      return baselines_->class_attributes(random_attributes(std::ssize(names), bits, random));
    case FeatureMethod::designed_attributes:
      return baselines_->designed(bits, random);
    case FeatureMethod::lsh:
      return baselines_->lsh(bits, random);
    case FeatureMethod::spectral_hashing:
      return baselines_->spectral_hashing(bits);
    case FeatureMethod::sklsh:
      return baselines_->sklsh(bits, random);
    case FeatureMethod::itq:
      return baselines_->itq(bits, random);
    case FeatureMethod::cca_itq:
      return baselines_->cca_itq(bits, random);
    case FeatureMethod::classemes:
      return baselines_->classemes();
    case FeatureMethod::dbc:
      return baselines_->dbc(bits, random);
    default:
      throw std::invalid_argument("fit_hash: the method is no binary baseline");
  }
}

}  // namespace taskdict
