#include "attributes/model.hpp"

#include "core/error.hpp"

namespace taskdict {
namespace {

// On codes that saw no labels, as those of new samples will not have.
Predictor fit_on_fresh_codes(Backend& backend, const AttributeModel& model,
                             const Matrix<float>& samples, const Targets& targets, Random random) {
  const Bits codes = encode_samples(backend, model.encoder, samples);
  const BinaryDictionary& dictionary = model.encoder.dictionary;
  return fit_predictor({samples, codes, dictionary.atoms, dictionary.offset}, targets,
                       model.options.predictor, random.fork("predictor"));
}

}  // namespace

TrainedAttributeModel train_attribute_model(Backend& backend, const FeatureSet& set,
                                            std::span<const Index> training, const Path& folder,
                                            const AttributeOptions& options, Random random,
                                            Progress& progress) {
  if (training.size() < 2)
    throw InputError("training needs two samples, and has {}", training.size());
  const Targets targets = set.targets.select(training).without_unused_names();
  if (targets.kind == TargetKind::classes && targets.names.size() < 2) {
    throw InputError("all training samples are of the class {}", targets.names.front());
  }
  auto [preprocessor, samples] =
      fit_preprocessor(set.features.select_rows(training), targets, options.preprocess,
                       random.fork("preprocess"), progress);
  const std::unique_ptr<Relatedness> relatedness =
      options.objective.beta == 0 ? nullptr
                                  : make_relatedness(options.relatedness, folder, set.targets,
                                                     set.features.rows(), training, samples);
  LearntDictionary learnt =
      learn_dictionary(backend, samples, targets, relatedness.get(), options.objective,
                       random.fork("dictionary"), progress);

  AttributeModel model{options, std::move(preprocessor), make_encoder(learnt), {}};
  model.predictor = fit_on_fresh_codes(backend, model, samples, targets, random);
  return {std::move(model), std::move(learnt.history)};
}

AttributeModel with_new_predictor(Backend& backend, AttributeModel model, Matrix<float> features,
                                  const Targets& targets, const PredictorOptions& options,
                                  Random random) {
  const Matrix<float> samples =
      preprocess(model.preprocessor, model.options.preprocess, std::move(features));
  model.options.predictor = options;
  model.predictor =
      fit_on_fresh_codes(backend, model, samples, targets.without_unused_names(), random);
  return model;
}

Bits encode_features(Backend& backend, const AttributeModel& model, Matrix<float> features) {
  return encode_samples(
      backend, model.encoder,
      preprocess(model.preprocessor, model.options.preprocess, std::move(features)));
}

}  // namespace taskdict
