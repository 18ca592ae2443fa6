#include "taskdict/attributes.hpp"

#include "api/arguments.hpp"
#include "pipeline/attributes/encoding.hpp"
#include "pipeline/attributes/training.hpp"
#include "search/packing.hpp"

namespace taskdict::v1 {

AttributeModel AttributeModel::fit(MatrixView<float> features, const Targets& targets,
                                   const Config& config, const Context& context) {
  JobConfig job = resolved(config, Task::attributes);
  FeatureProtocol& protocol = job.feature_protocol;
  protocol.files.labels = "targets";
  checked_rows(features, "features");
  const TargetSet known = with_label_case(numbered(targets, features.rows, protocol.files.labels),
                                          protocol.files.label_case, protocol.files.labels);
  return AttributeModel(State{with_run(context, [&](const Run& run) {
    if (!protocol.classes.empty() || !protocol.novel_classes.empty())
      run.warn("the config's data.classes and data.novel_classes are not read: all samples train");
    return fit_attributes({features, known}, numbers_between(0, features.rows), {}, job,
                          Random(job.seed), run)
        .model;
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
  return with_run(context, [&](const Run& run) {
    return unpacked_bytes(
        encode_rows(state().attributes(), checked(features, "features", dimension()), run));
  });
}

Targets AttributeModel::predict(MatrixView<float> features, const Context& context) const {
  const BinaryModel& model = state().attributes();
  require_predictor(model, the_model);
  const TargetSet answers = with_run(context, [&](const Run& run) {
    const Bits codes = encode_rows(model, checked(features, "features", dimension()), run);
    return taskdict::predict(model.predictor, codes);
  });
  if (answers.kind == TargetKind::scores) return answers.scores;
  if (answers.kind == TargetKind::label_sets) return named(answers);
  Labels labels;
  for (const int label : answers.classes()) labels.push_back(answers.names[label]);
  return labels;
}

Targets AttributeModel::outcomes() const {
  const Predictor& predictor = state().attributes().predictor;
  if (predictor.kind == TargetKind::classes) return predictor.names;
  if (predictor.kind == TargetKind::label_sets) return LabelSets{predictor.names};
  if (predictor.kind == TargetKind::scores) return Scores();
  return {};
}

}  // namespace taskdict::v1
