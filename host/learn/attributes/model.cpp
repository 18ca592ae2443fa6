#include "learn/attributes/model.hpp"

#include <set>

#include "core/classes.hpp"
#include "core/error.hpp"
#include "io/store/stored_schema.hpp"
#include "learn/attributes/asymmetric.hpp"
#include "learn/attributes/keys.hpp"
#include "learn/attributes/snapshots.hpp"
#include "learn/predict/probabilities.hpp"
#include "learn/preprocess/embedding.hpp"
#include "learn/preprocess/polynomial.hpp"
#include "linalg/algebra.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {
namespace {

constexpr std::string_view preprocess_stage = "preprocess";

// Leaving one sample out of a class of one or two leaves an output that points away from the class.
// Copies, which `firsts` gives if they count, are left out together.
bool has_tiny_classes(const TargetSet& targets, std::span<const Index> firsts) {
  if (targets.kind != TargetKind::classes) return false;
  std::vector<std::set<Index>> members(targets.names.size());
  for (Index i = 0; i < targets.size(); ++i)
    members[targets.labels[i][0]].insert(firsts.empty() ? i : firsts[i]);
  return 2 * std::ranges::count_if(members, [](const auto& own) { return own.size() < 3; }) >
         std::ssize(members);
}

// Fills in what the embedding takes from the other settings and from the data.
void suit_embedding(AttributeOptions& options, const TargetSet& targets,
                    const Matrix<float>& features, Communicator& ranks) {
  // The regression's cost grows as the square of the lesser of the samples and the columns.
  constexpr Index widest_regression = 3072;
  constexpr Index kept_components = 1024;
  EmbeddingOptions& embedding = options.preprocess.embedding;
  const bool is_polynomial =
      embedding.enabled && embedding.kind == EmbeddingKind::polynomial && targets_vary(targets);
  if (has_tiny_classes(targets,
                       is_polynomial ? first_copies<float>(features, ranks) : std::vector<Index>()))
    embedding.enabled = false;
  embedding.bits = options.objective.max_atoms;
  if (embedding.enabled && is_polynomial && options.preprocess.components == 0 &&
      std::min(targets.size(), features.cols()) > widest_regression)
    options.preprocess.components = kept_components;
}

// On codes that saw no labels, as those of new samples will not have.
Predictor shipped_predictor(const BinaryModel& model, const Matrix<float>& samples,
                            const Bits& codes, const TargetSet& targets, Random random,
                            Communicator& ranks) {
  const PredictorOptions& options = model.options.predictor;
  if (model.encoder.class_offsets.size() > 0 && options.kind == PredictorKind::means &&
      options.clusters == 0) {
    Predictor scores = reconstructed_scores(model.encoder);
    scores.names = targets.names;
    scores.temperature = fit_temperature(scores, codes, targets, random);
    return scores;
  }
  const auto& [atoms, offset] = model.encoder.dictionary;
  const CodedSamples coded = {
      samples, codes, atoms, offset, model.options.preprocess.embedding.enabled, ranks};
  Predictor predictor = fit_predictor(coded, targets, options, random);
  predictor.temperature = fit_temperature(predictor, coded, targets, options, random);
  return predictor;
}

// (AAᵀ + εI)⁻¹Ax for each sample x. Empty unless the samples have unit length, as they do beside
// class scores: only then are their search vectors the samples.
Matrix<float> real_codes_of(const BinaryEncoder& encoder, ConstView vectors) {
  const Matrix<double> atoms = encoder.dictionary.atoms.cast<double>();
  if (encoder.class_offsets.size() == 0 || vectors.rows == 0) return {};
  Matrix<double> gram = product_of(atoms, atoms, {.b = Transpose::yes});
  const double ridge = 1e-5 * squared_norm(atoms.values()) + 1e-30;
  for (Index k = 0; k < gram.rows(); ++k) gram(k, k) += ridge;
  Matrix<double> codes = first_columns(bit_weights(encoder.dictionary, vectors), atoms.rows())
                             .cast<double>()
                             .transposed();
  solve_in_place(gram.view(), codes.view());
  return codes.transposed().cast<float>();
}

// Centring and whitening take about as long as writing their results, and the same room again. An
// embedding, or a few components, take long and leave little. Several ranks would each have to hold
// all the samples, so they keep less.
bool is_worth_keeping(const FittedPreprocessor& fitted, const RowPartition& share) {
  const Index most_entries = Index{1} << (share.ranks().count() == 1 ? 28 : 24);
  const auto& arrays = fitted.preprocessor.arrays;
  return share.total() * fitted.training.cols() <= most_entries &&
         (arrays.contains(array_name::weights) ||
          2 * fitted.training.cols() <= arrays.at(array_name::mean).cols());
}

constexpr std::string_view preprocess_prefix = "preprocess_";

Predictor restore_predictor(const StoredModel& stored, Index atoms) {
  Predictor predictor;
  predictor.kind = restore_target_kind(stored);
  if (predictor.kind == TargetKind::none) return predictor;
  predictor.names = stored.fact<Words>("labels");
  const Index outputs = predictor.kind == TargetKind::scores ? 1 : std::ssize(predictor.names);
  predictor.weights = stored.array("classifier_weights", atoms, std::max<Index>(outputs, 1));
  predictor.biases = stored.array("classifier_biases", 1, outputs);
  if (stored.has_fact("temperature")) predictor.temperature = stored.fact<double>("temperature");
  return predictor;
}

}  // namespace

TrainedBinaryModel train_attribute_model(const FeatureRows& set, std::span<const Index> training,
                                         const Path& folder, AttributeOptions options,
                                         Random random, const Run& run) {
  if (training.size() < 2)
    throw input_error("training needs two samples, and has {}", training.size());
  const TargetSet targets = set.targets.select(training).without_unused_names();
  if (targets.kind == TargetKind::classes && targets.names.size() < 2) {
    throw input_error("all training samples are of the class {}", targets.names.front());
  }
  const std::vector<Index> own = places_among(set, training, run.ranks);
  const RowPartition share(std::ssize(own), run.ranks);
  Matrix<float> features = select_rows(set.features, own);
  suit_embedding(options, targets, features, run.ranks);
  FittedPreprocessor fitted;
  if (const std::optional<Snapshot> snapshot = run.checkpoint.recall(preprocess_stage)) {
    features = {};
    fitted = saved_preprocessing(*snapshot, options.preprocess, share);
  } else {
    fitted = fit_preprocessor(std::move(features), targets, options.preprocess,
                              random.fork("preprocess"), run);
    if (is_worth_keeping(fitted, share))
      run.checkpoint.offer(preprocess_stage, [&] { return snapshot_of(fitted, share); });
  }
  auto& [preprocessor, samples] = fitted;
  const std::unique_ptr<Relatedness> relatedness =
      options.objective.beta == 0 ? nullptr
                                  : make_relatedness(options.relatedness, folder, set.targets,
                                                     set.samples(), training, samples, run.ranks);
  BinaryModel model{options, std::move(preprocessor), {}, {}, set.schema};
  model.schema.dimension = model.dimension();
  LearntDictionary learnt;
  Bits codes;
  // Among tight clusters, the ridge pays more for a repeated bit than for a new one.
  ObjectiveOptions& objective = model.options.objective;
  for (bool is_first = true;; is_first = false) {
    learnt =
        learn_dictionary(samples, targets, relatedness.get(), objective, random.fork("dictionary"),
                         is_first ? run : run.with(no_checkpoint()));
    model.encoder = make_encoder(learnt);
    model.encoder.class_offsets = class_offsets(model.preprocessor);
    codes = share.gather(encode_samples(run.backend, model.encoder, samples));
    const Index distinct = std::ssize(informative_atoms(codes.transposed()));
    const bool asks_for_repeats = objective.ridge > ObjectiveOptions().ridge;
    if (asks_for_repeats || 10 * distinct >= 9 * objective.min_atoms) break;
    if (objective.ridge <= least_ridge) {
      run.warn("the training samples are so alike that only {} of their {} bits differ", distinct,
               codes.cols());
      break;
    }
    // A weak ridge ranks worse by Hamming distance, so it falls gently where few bits are missing.
    const double fall = 2 * distinct >= objective.min_atoms ? 3 : 32;
    objective.ridge = std::max(objective.ridge / fall, least_ridge);
    run.note("Only {} of the bits differ, so objective.ridge falls to {:.2g}.", distinct,
             objective.ridge);
  }
  model.predictor =
      shipped_predictor(model, samples, codes, targets, random.fork("predictor"), run.ranks);
  return {std::move(model), std::move(learnt.history), std::move(codes)};
}

// Novel classes lie largely outside what the atoms span, where no code can follow them. So their
// reconstructions stand in for the samples.
Predictor fit_new_predictor(const BinaryEncoder& encoder, const Bits& codes, ConstView vectors,
                            const TargetSet& targets, const PredictorOptions& options,
                            Random random) {
  const auto& [atoms, offset] = encoder.dictionary;
  return fit_predictor(
      {Matrix<float>(), codes, atoms, offset, false, alone(), real_codes_of(encoder, vectors)},
      targets.without_unused_names(), options, random.fork("predictor"));
}

TrainedBinaryModel with_new_predictor(BinaryModel model, ConstView features,
                                      const TargetSet& targets, const PredictorOptions& options,
                                      Random random, const Run& run) {
  const RowPartition share(features.rows, run.ranks);
  Matrix<float> vectors;
  const bool needs_vectors = model.encoder.class_offsets.size() > 0;
  Bits codes = share.gather(
      encode_features(run.backend, model, features, needs_vectors ? &vectors : nullptr));
  if (needs_vectors) vectors = share.gather(std::move(vectors));
  model.options.predictor = options;
  model.schema.score_origin = targets.score_origin;
  model.label_type.clear();
  model.predictor = fit_new_predictor(model.encoder, codes, vectors, targets, options, random);
  const auto& [atoms, offset] = model.encoder.dictionary;
  model.predictor.temperature =
      fit_temperature(model.predictor,
                      {Matrix<float>(), codes, atoms, offset, false, alone(),
                       real_codes_of(model.encoder, vectors)},
                      targets.without_unused_names(), options, random.fork("predictor"));
  return {std::move(model), {}, std::move(codes)};
}

// Projecting each atom back costs as much as projecting a sample.
FeatureEncoder::FeatureEncoder(Backend& backend, const BinaryModel& model, Index rows,
                               bool gives_vectors)
    : backend_(backend),
      model_(model),
      rest_(rows > model.bits() && !gives_vectors ? affine_rest(model.preprocessor) : std::nullopt),
      encoder_(backend, model.encoder, rest_ ? &*rest_ : nullptr) {}

Bits FeatureEncoder::encode(ConstView features, Matrix<float>* vectors) const {
  if (features.cols != model_.dimension()) {
    throw input_error("the features have {} columns, but the model was trained on {}",
                      features.cols, model_.dimension());
  }
  const PreprocessOptions& options = model_.options.preprocess;
  Bits codes(features.rows, model_.bits());
  if (vectors != nullptr)
    *vectors = {features.rows, search_vectors({0, model_.encoder.dictionary.atoms.cols()}).cols()};
  for (Index first = 0; first < features.rows; first += block_rows) {
    Matrix<float> block(features.slice(first, std::min(block_rows, features.rows - first)));
    block = rest_ ? centre_features(model_.preprocessor, options, std::move(block))
                  : preprocess(backend_, model_.preprocessor, options, std::move(block));
    encoder_.encode(block, codes, first);
    if (vectors == nullptr) continue;
    block = search_vectors(std::move(block));
    std::ranges::copy(block.values(), vectors->view().row(first));
  }
  return codes;
}

Bits encode_features(Backend& backend, const BinaryModel& model, ConstView features,
                     Matrix<float>* vectors) {
  return FeatureEncoder(backend, model, features.rows, vectors != nullptr)
      .encode(features, vectors);
}

StoredModel to_stored(const BinaryModel& model) {
  StoredModel stored;
  stored.task = Task::attributes;
  AttributeOptions options = model.options;
  KeyTable settings;
  bind_keys(settings, options);
  stored.record(settings);
  stored.facts = {{"rounding_ridge", model.encoder.ridge},
                  {"predicts", name_of(model.predictor.kind, target_kind_names())},
                  {"labels", model.predictor.names}};
  if (model.predictor.temperature > 0)
    stored.facts.emplace_back("temperature", model.predictor.temperature);
  if (!model.label_type.empty()) stored.facts.emplace_back("label_type", model.label_type);
  stored.arrays = {{"dictionary", model.encoder.dictionary.atoms},
                   {"offset", model.encoder.dictionary.offset},
                   {"usage", model.encoder.usage}};
  store_schema(model.schema, stored);
  if (model.predictor.kind != TargetKind::none) {
    stored.arrays["classifier_weights"] = model.predictor.weights;
    stored.arrays["classifier_biases"] = model.predictor.biases;
  }
  for (const auto& [name, array] : model.preprocessor.arrays) {
    stored.arrays[std::string(preprocess_prefix) + name] = array;
  }
  return stored;
}

BinaryModel to_binary_model(const StoredModel& stored, const std::string& name) {
  return with_error_context(name, [&] {
    if (stored.task != Task::attributes)
      throw input_error("is not an attribute model, which `taskdict train attributes` makes");
    BinaryModel model;
    KeyTable settings;
    bind_keys(settings, model.options);
    stored.restore(settings);
    for (const auto& [key, array] : stored.arrays) {
      if (key.starts_with(preprocess_prefix))
        model.preprocessor.arrays[key.substr(preprocess_prefix.size())] = array;
    }
    const Index dimension = dimensions_of(model.preprocessor, model.options.preprocess).output;
    const Matrix<float>& atoms = stored.array("dictionary", -1, dimension);
    model.encoder = {{atoms, stored.array("offset", 1, dimension)},
                     stored.array("usage", 1, atoms.rows()),
                     stored.fact<double>("rounding_ridge"),
                     class_offsets(model.preprocessor)};
    model.predictor = restore_predictor(stored, atoms.rows());
    model.schema = restore_schema(stored, model.dimension());
    if (stored.has_fact("label_type")) model.label_type = stored.fact<std::string>("label_type");
    return model;
  });
}

}  // namespace taskdict
