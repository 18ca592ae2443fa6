#include "learn/attributes/model.hpp"

#include "core/classes.hpp"
#include "core/error.hpp"
#include "learn/attributes/snapshots.hpp"
#include "learn/preprocess/arrays.hpp"

namespace taskdict {
namespace {

constexpr std::string_view preprocess_stage = "preprocess";

// Leaving one sample out of a class of one or two leaves an output that points away from the class.
bool has_tiny_classes(const TargetSet& targets) {
  if (targets.kind != TargetKind::classes) return false;
  const auto members = members_by_class(targets.classes());
  return 2 * std::ranges::count_if(members, [](const auto& own) { return own.size() < 3; }) >
         std::ssize(members);
}

// Centring and whitening take about as long as writing their results, and the same room again. An
// embedding, or a few components, take long and leave little. Several ranks would each have to hold
// all the samples, so they keep less.
bool is_worth_keeping(const FittedPreprocessor& fitted, const RowPartition& share) {
  const Index most_entries = Index{1} << (share.ranks().count() == 1 ? 28 : 24);
  const auto& arrays = fitted.preprocessor.arrays;
  return share.total() * fitted.training.cols() <= most_entries &&
         (arrays.contains(array_name::landmarks) ||
          2 * fitted.training.cols() <= arrays.at(array_name::mean).cols());
}

}  // namespace

TrainedBinaryModel train_attribute_model(Backend& backend, const FeatureSet& set,
                                         std::span<const Index> training, const Path& folder,
                                         AttributeOptions options, Random random, Monitor& progress,
                                         Checkpoint& checkpoint, Communicator& ranks) {
  if (training.size() < 2)
    throw input_error("training needs two samples, and has {}", training.size());
  const TargetSet targets = set.targets.select(training).without_unused_names();
  if (targets.kind == TargetKind::classes && targets.names.size() < 2) {
    throw input_error("all training samples are of the class {}", targets.names.front());
  }
  if (has_tiny_classes(targets)) options.preprocess.embedding.enabled = false;
  const std::vector<Index> own = places_among(set, training, ranks);
  const RowPartition share(std::ssize(own), ranks);
  FittedPreprocessor fitted;
  if (const std::optional<Snapshot> snapshot = checkpoint.recall(preprocess_stage)) {
    fitted = saved_preprocessing(*snapshot, options.preprocess, share);
  } else {
    fitted = fit_preprocessor(backend, set.features.select_rows(own), targets, options.preprocess,
                              random.fork("preprocess"), progress, ranks);
    if (is_worth_keeping(fitted, share))
      checkpoint.offer(preprocess_stage, [&] { return snapshot_of(fitted, share); });
  }
  auto& [preprocessor, samples] = fitted;
  const std::unique_ptr<Relatedness> relatedness =
      options.objective.beta == 0 ? nullptr
                                  : make_relatedness(options.relatedness, folder, set.targets,
                                                     set.samples(), training, samples, ranks);
  LearntDictionary learnt =
      learn_dictionary(backend, samples, targets, relatedness.get(), options.objective,
                       random.fork("dictionary"), progress, checkpoint, ranks);

  BinaryModel model{options, std::move(preprocessor), make_encoder(learnt), {}};
  // The predictor is fitted on codes that saw no labels, as those of new samples will not have.
  Bits codes = share.gather(encode_samples(backend, model.encoder, samples));
  const auto& [atoms, offset] = model.encoder.dictionary;
  model.predictor =
      fit_predictor({samples, codes, atoms, offset, options.preprocess.embedding.enabled, ranks},
                    targets, options.predictor, random.fork("predictor"));
  return {std::move(model), std::move(learnt.history), std::move(codes)};
}

// Novel classes lie largely outside what the atoms span, where no code can follow them. So their
// reconstructions stand in for the samples.
Predictor fit_new_predictor(const BinaryDictionary& dictionary, const Bits& codes,
                            const TargetSet& targets, const PredictorOptions& options,
                            Random random) {
  return fit_predictor({Matrix<float>(), codes, dictionary.atoms, dictionary.offset},
                       targets.without_unused_names(), options, random.fork("predictor"));
}

BinaryModel with_new_predictor(Backend& backend, BinaryModel model, Matrix<float> features,
                               const TargetSet& targets, const PredictorOptions& options,
                               Random random, Communicator& ranks) {
  const RowPartition share(features.rows(), ranks);
  const Bits codes = share.gather(encode_features(backend, model, std::move(features)));
  model.options.predictor = options;
  model.predictor = fit_new_predictor(model.encoder.dictionary, codes, targets, options, random);
  return model;
}

Bits encode_features(Backend& backend, const BinaryModel& model, Matrix<float> features) {
  const PreprocessOptions& options = model.options.preprocess;
  // Projecting each atom back costs as much as projecting a sample.
  const std::optional<AffineMap> rest =
      features.rows() > model.encoder.usage.cols() ? affine_rest(model.preprocessor) : std::nullopt;
  if (rest) {
    return encode_samples(backend, model.encoder,
                          centre_features(model.preprocessor, options, std::move(features)),
                          &*rest);
  }
  return encode_samples(backend, model.encoder,
                        preprocess(backend, model.preprocessor, options, std::move(features)));
}

}  // namespace taskdict
