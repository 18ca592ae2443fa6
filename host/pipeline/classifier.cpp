#include "pipeline/classifier.hpp"

#include "core/stopwatch.hpp"
#include "io/store/fingerprint.hpp"
#include "pipeline/attributes/encoding.hpp"
#include "pipeline/attributes/training.hpp"
#include "pipeline/attributes/warnings.hpp"
#include "pipeline/model_output.hpp"

namespace taskdict {
namespace {

// A row with no label has a line of empty cells.
std::string share_lines(const ClassifierModel& model, const Predictions& predictions, Index first,
                        Index most) {
  const TargetSet answers = predictions.answers();
  std::string lines;
  const auto add = [&](Index i, int output, const std::string& answer) {
    const std::vector<Predictions::Share> shares = predictions.shares(i, output);
    for (const auto& [atom, share] : std::span(shares).first(std::min(most, std::ssize(shares)))) {
      lines +=
          fmt::format("{},{},{},{:.4g}\n", first + i, csv_cell(answer),
                      atom == model.dictionary.rows() ? "linear" : std::to_string(atom), share);
    }
  };
  for (Index i = 0; i < predictions.size(); ++i) {
    if (model.kind == TargetKind::scores) {
      add(i, 0, score_text(answers.scores[i], model.schema.score_origin));
      continue;
    }
    for (const int label : answers.labels[i]) add(i, label, answers.names[label]);
    if (answers.labels[i].empty()) lines += fmt::format("{},,,\n", first + i);
  }
  return lines;
}

}  // namespace

Matrix<float> read_unlabelled(const Path& folder, const JobConfig& config,
                              const FeatureSchema& schema, const Run& run) {
  const std::string& name = config.feature_protocol.unlabelled;
  if (name.empty()) return {};
  OpenMatrix matrix(folder / name);
  conform(matrix, schema, "the classifier", run.leads() ? run.monitor : no_monitor());
  const Index first = run.ranks.first_of(run.ranks.own(), matrix.rows());
  return matrix.take(first, run.ranks.first_of(run.ranks.own() + 1, matrix.rows()) - first,
                     schema.origin);
}

void check_targets(const TargetSet& targets, const JobConfig& config, const Run& run) {
  const FeatureProtocol& protocol = config.feature_protocol;
  if (targets.kind == TargetKind::none) {
    throw input_error(
        "a classifier needs data.labels or data.scores; without them, train the config dictionary");
  }
  if (protocol.classes.empty()) refuse_missing_labels(targets, protocol.files.labels);
  warn_of_odd_classes(targets, protocol.files.labels, run);
}

TrainedClassifier fit_classifier(const FeatureRows& set, std::span<const Index> training,
                                 ConstView unlabelled, const JobConfig& config, Random random,
                                 const Run& run) {
  check_targets(set.targets, config, run);
  TrainedClassifier trained =
      train_classifier_model(set, training, unlabelled, config.classifier, random, run);
  const ClassifierOptions& settled = trained.model.options;
  if (settled.image != config.classifier.image)
    run.note("The rows were taken as images of {0} x {0} pixels.", settled.image[0]);
  if (settled.normalisation == Normalisation::standardise &&
      config.classifier.normalisation == Normalisation::automatic)
    run.note("The columns seem to be in different units, and were standardised.");
  return trained;
}

ClassifierTraining train_classifier(const Path& folder, const JobConfig& config,
                                    const Output& output, const Run& run) {
  const ModelOutput file(output, run);
  file.check_apart_from(input_files(folder, config));
  const FeatureSet set = load_feature_set(folder, config, Parts::training, run);
  const std::vector<Index> rows = known_samples(set, folder, config.feature_protocol);
  const Matrix<float> unlabelled = read_unlabelled(folder, config, set.schema, run);

  Fingerprint data;
  data.add(fingerprint_of(set, run.ranks)).add<Index>(rows);
  data.add_shared(unlabelled.values(), run.ranks);
  ClassifierTraining training;
  file.train(config, data.value(), [&](const Run& resumable) {
    const Stopwatch stopwatch;
    training = {with_error_context(folder,
                                   [&] {
                                     return fit_classifier(set, rows, unlabelled, config,
                                                           Random(config.seed), resumable);
                                   }),
                std::ssize(rows), stopwatch.seconds()};
    return to_stored(training.trained.model);
  });
  return training;
}

void require_probabilities(const ClassifierModel& model, const std::string& name) {
  if (model.kind == TargetKind::scores)
    throw input_error("{}: predicts scores, which have no probabilities", name);
}

Index write_predictions(const ClassifierModel& model, const std::string& name,
                        std::span<const std::string> sources, const PredictionFormat& format,
                        const Output& output, const Run& run) {
  if (format.probabilities) require_probabilities(model, name);
  check_output(output.path, output.overwrite);
  Spool file(output.path);
  if (format.probabilities) file.append(probability_heading(model.names));
  if (format.atoms > 0) file.append("row,prediction,atom,share\n");
  Index rows = 0;
  for (const std::string& source : sources) {
    const OpenMatrix features = open_features(source, model.schema, name, run);
    predict_blocks(model, features, run, [&](const Predictions& predictions) {
      file.append(format.probabilities ? probability_lines(predictions.probabilities())
                  : format.atoms > 0
                      ? share_lines(model, predictions, rows, format.atoms)
                      : answer_lines(predictions.answers(), model.schema.score_origin));
      rows += predictions.size();
    });
  }
  write_output(output.path, file, output.overwrite);
  return rows;
}

}  // namespace taskdict
