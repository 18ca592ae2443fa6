#include "taskdict/classifier.hpp"

#include "api/arguments.hpp"
#include "pipeline/attributes/training.hpp"
#include "pipeline/classifier.hpp"

namespace taskdict::v1 {
namespace {

void predict_rows(const ClassifierModel& model, const Features& features, const Context& context,
                  const std::function<void(const Predictions&)>& take) {
  with_run(context, [&](const Run& run) {
    predict_blocks(model, conformed(features, "features", model.schema, run), run, take);
  });
}

// What `rows_of_block` gives for each block, one below the other.
Matrix<float> joined_rows(const ClassifierModel& model, const Features& features, Index cols,
                          const Context& context,
                          const std::function<Matrix<float>(const Predictions&)>& rows_of_block) {
  Matrix<float> all(
      std::visit([](auto rows) { return std::max<Index>(rows.rows, 0); }, features.values), cols);
  float* next = all.data();
  predict_rows(model, features, context, [&](const Predictions& block) {
    const Matrix<float> rows = rows_of_block(block);
    next = std::ranges::copy(rows.values(), next).out;
  });
  return all;
}

}  // namespace

TaskDrivenModel TaskDrivenModel::fit(const Features& features, const Targets& targets,
                                     const Config& config, const Context& context,
                                     const std::optional<Features>& unlabelled) {
  JobConfig job = resolved(config, Task::classifier);
  FeatureProtocol& protocol = job.feature_protocol;
  OpenMatrix matrix = opened(features, "features");
  const TargetSet known = known_targets(targets, matrix, protocol.files);
  if (known.kind == TargetKind::none) throw input_error("a classifier needs labels or scores");
  return TaskDrivenModel(State{with_run(context, [&](const Run& run) {
    if (!protocol.classes.empty() || !protocol.unlabelled.empty())
      run.warn("the config's data.classes and data.unlabelled are not read: all samples train");
    const FeatureSchema schema = settle_columns(matrix, known, job, run);
    Matrix<float> storage;
    const ConstView rows = matrix.view(0, matrix.rows(), schema.origin, storage);
    Matrix<float> extra;
    if (unlabelled) {
      const OpenMatrix more = conformed(*unlabelled, "unlabelled", schema, run);
      extra = more.take(0, more.rows(), schema.origin);
    }
    return fit_classifier({rows, known, 0, schema}, numbers_between(0, rows.rows), extra, job,
                          Random(job.seed), run)
        .model;
  })});
}

TaskDrivenModel TaskDrivenModel::load(const std::filesystem::path& file) {
  return TaskDrivenModel(State::from_file(file, Task::classifier));
}

TaskDrivenModel TaskDrivenModel::from_bytes(const std::string& bytes) {
  return TaskDrivenModel(State::from_bytes(bytes, Task::classifier));
}

Matrix<float> TaskDrivenModel::encode(const Features& features, const Context& context) const {
  const ClassifierModel& model = state().classifier();
  return joined_rows(model, features, model.dictionary.rows(), context,
                     [](const Predictions& block) { return expanded(block.codes()); });
}

Targets TaskDrivenModel::predict(const Features& features, const Context& context) const {
  const ClassifierModel& model = state().classifier();
  TargetSet all = {model.kind, model.names, {}, {}};
  predict_rows(model, features, context, [&](const Predictions& block) {
    const TargetSet answers = block.answers();
    all.labels.insert(all.labels.end(), answers.labels.begin(), answers.labels.end());
    all.scores.insert(all.scores.end(), answers.scores.begin(), answers.scores.end());
  });
  return public_answers(all, model.schema.score_origin);
}

Matrix<float> TaskDrivenModel::probabilities(const Features& features,
                                             const Context& context) const {
  const ClassifierModel& model = state().classifier();
  require_probabilities(model, the_model);
  return joined_rows(model, features, std::ssize(model.names), context,
                     &Predictions::probabilities);
}

Matrix<float> TaskDrivenModel::shares(const Features& features,
                                      const std::optional<std::string>& label,
                                      const Context& context) const {
  const ClassifierModel& model = state().classifier();
  const auto place = std::ranges::find(model.names, plain_name(label.value_or("")));
  if (label && place == model.names.end())
    throw input_error("{} has no label {}", the_model, *label);
  const Index cols = model.dictionary.rows() + 1;
  return joined_rows(model, features, cols, context, [&](const Predictions& block) {
    Matrix<float> rows(block.size(), cols);
    for (Index i = 0; i < block.size(); ++i) {
      const int output =
          label ? static_cast<int>(place - model.names.begin()) : block.largest_output(i);
      for (const auto [atom, share] : block.shares(i, output)) rows(i, atom) = share;
    }
    return rows;
  });
}

Targets TaskDrivenModel::outcomes() const {
  return public_outcomes(state().classifier().kind, state().classifier().names);
}

Labels TaskDrivenModel::columns() const {
  return state().classifier().schema.headings;
}

std::string TaskDrivenModel::label_type() const {
  return state().classifier().label_type;
}

TaskDrivenModel TaskDrivenModel::with_label_type(const std::string& type) const {
  ClassifierModel model = state().classifier();
  model.label_type = type;
  return TaskDrivenModel(State{std::move(model)});
}

}  // namespace taskdict::v1
