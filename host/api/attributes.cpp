#include "taskdict/attributes.hpp"

#include "api/arguments.hpp"
#include "learn/predict/probabilities.hpp"
#include "pipeline/attributes/encoding.hpp"
#include "pipeline/attributes/training.hpp"
#include "search/packing.hpp"

namespace taskdict::v1 {

namespace {

Bits bits_of(const BinaryModel& model, const Features& features, const Run& run) {
  return encode_rows(model, conformed(features, "features", model.schema, run), run);
}

}  // namespace

AttributeModel AttributeModel::fit(const Features& features, const Targets& targets,
                                   const Config& config, const Context& context) {
  return fit_encode(features, targets, config, context).first;
}

std::pair<AttributeModel, Matrix<std::uint8_t>> AttributeModel::fit_encode(const Features& features,
                                                                           const Targets& targets,
                                                                           const Config& config,
                                                                           const Context& context) {
  JobConfig job = resolved(config, Task::attributes);
  FeatureProtocol& protocol = job.feature_protocol;
  OpenMatrix matrix = opened(features, "features");
  const TargetSet known = known_targets(targets, matrix, protocol.files);
  TrainedBinaryModel trained = with_run(context, [&](const Run& run) {
    if (!protocol.classes.empty() || !protocol.novel_classes.empty())
      run.warn("the config's data.classes and data.novel_classes are not read: all samples train");
    const FeatureSchema schema = settle_columns(matrix, known, job, run);
    Matrix<float> storage;
    const ConstView rows = matrix.view(0, matrix.rows(), schema.origin, storage);
    return fit_attributes({rows, known, 0, schema}, numbers_between(0, rows.rows), {}, job,
                          Random(job.seed), run);
  });
  return {AttributeModel(State{std::move(trained.model)}), unpacked_bytes(trained.codes)};
}

AttributeModel AttributeModel::load(const std::filesystem::path& file) {
  return AttributeModel(State::from_file(file, Task::attributes));
}

AttributeModel AttributeModel::from_bytes(const std::string& bytes) {
  return AttributeModel(State::from_bytes(bytes, Task::attributes));
}

Matrix<std::uint8_t> AttributeModel::encode(const Features& features,
                                            const Context& context) const {
  return with_run(context, [&](const Run& run) {
    return unpacked_bytes(bits_of(state().attributes(), features, run));
  });
}

Targets AttributeModel::predict(const Features& features, const Context& context) const {
  const BinaryModel& model = state().attributes();
  require_predictor(model, the_model);
  const TargetSet answers = with_run(context, [&](const Run& run) {
    const Bits codes = bits_of(model, features, run);
    return taskdict::predict(model.predictor, codes);
  });
  return public_answers(answers, model.schema.score_origin);
}

Matrix<float> AttributeModel::probabilities(const Features& features,
                                            const Context& context) const {
  const BinaryModel& model = state().attributes();
  require_probabilities(model, the_model);
  return with_run(context, [&](const Run& run) {
    return taskdict::probabilities(model.predictor, bits_of(model, features, run));
  });
}

Targets AttributeModel::outcomes() const {
  const Predictor& predictor = state().attributes().predictor;
  return public_outcomes(predictor.kind, predictor.names);
}

Labels AttributeModel::columns() const {
  return state().attributes().schema.headings;
}

std::string AttributeModel::label_type() const {
  return state().attributes().label_type;
}

AttributeModel AttributeModel::with_label_type(const std::string& type) const {
  BinaryModel model = state().attributes();
  model.label_type = type;
  return AttributeModel(State{std::move(model)});
}

}  // namespace taskdict::v1
