#include "taskdict/attributes.hpp"

#include "api/arguments.hpp"
#include "api/configs.hpp"
#include "api/state.hpp"
#include "learn/attributes/advice.hpp"
#include "learn/attributes/model.hpp"

namespace taskdict::v1 {
namespace {

BinaryModel fit_attributes(Call& call, const FeatureSet& set, const JobConfig& config) {
  const FeatureProtocol& protocol = config.feature_protocol;
  const AttributeOptions& options = config.attributes;
  const Random random(config.seed);
  if (!protocol.classes.empty() || !protocol.novel_classes.empty()) {
    call.warn("the config's data.classes and data.novel_classes are not read: all samples train");
  }
  if (!protocol.dictionary.empty()) {
    return reuse_model_file(protocol.dictionary, set.features, set.targets, options.predictor,
                            random, {call.backend()})
        .model;
  }
  for (const std::string& warning : warnings_before(options, set.features)) call.warn(warning);
  TrainedBinaryModel trained = train_attribute_model(set, numbers_between(0, set.samples()), {},
                                                     options, random, {call.backend(), call});
  for (const std::string& warning : warnings_after(options, trained.model)) call.warn(warning);
  return std::move(trained.model);
}

Bits bits_of(Call& call, const BinaryModel& model, MatrixView<float> features, Index dimension) {
  const ConstView rows = checked(features, "features", dimension);
  if (rows.rows == 0) return {0, model.encoder.usage.cols()};
  return encode_features(call.backend(), model, copy_of(rows));
}

}  // namespace

AttributeModel AttributeModel::fit(MatrixView<float> features, const Targets& targets,
                                   const Config& config, const Context& context) {
  return AttributeModel(State{guarded(context, [&](Call& call) {
    const JobConfig settled = resolved(config, Task::attributes);
    const FeatureSet set = {copy_of(checked_rows(features, "features")),
                            numbered(targets, features.rows, "targets")};
    return fit_attributes(call, set, settled);
  })});
}

AttributeModel AttributeModel::load(const std::filesystem::path& file) {
  return AttributeModel(State::from_file(file, Task::attributes));
}

AttributeModel AttributeModel::from_bytes(const std::string& bytes) {
  return AttributeModel(State::from_bytes(bytes, Task::attributes));
}

Matrix<std::uint8_t> AttributeModel::encode(MatrixView<float> features,
                                            const Context& context) const {
  return guarded(context, [&](Call& call) {
    return published(bits_of(call, state().attributes(), features, dimension()));
  });
}

Targets AttributeModel::predict(MatrixView<float> features, const Context& context) const {
  return guarded(context, [&](Call& call) {
    const BinaryModel& model = state().attributes();
    if (model.predictor.kind == TargetKind::none) {
      refuse(
          "the model was fitted without labels, scores or classifier.clusters, so it predicts "
          "nothing");
    }
    return published(
        taskdict::predict(model.predictor, bits_of(call, model, features, dimension())));
  });
}

Targets AttributeModel::outcomes() const {
  const Predictor& predictor = state().attributes().predictor;
  if (predictor.kind == TargetKind::classes) return predictor.names;
  if (predictor.kind == TargetKind::label_sets) return LabelSets{predictor.names};
  if (predictor.kind == TargetKind::scores) return Scores();
  return {};
}

}  // namespace taskdict::v1
