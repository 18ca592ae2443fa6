// From features to a task-driven classifier or regressor, and from that to answers.
#pragma once

#include "learn/classifier/selection.hpp"
#include "pipeline/attributes/encoding.hpp"
#include "pipeline/config/config.hpp"
#include "pipeline/files.hpp"

namespace taskdict {

/// This rank's share of the rows of `data.unlabelled`, which has the columns of the `schema`.
Matrix<float> read_unlabelled(const Path& folder, const JobConfig& config,
                              const FeatureSchema& schema, const Run& run);

/// Throws InputError for targets that are missing or unfit, and warns of odd ones.
void check_targets(const TargetSet& targets, const JobConfig& config, const Run& run);

/// `train_classifier_model`, after that check. It tells what was chosen.
TrainedClassifier fit_classifier(const FeatureRows& set, std::span<const Index> training,
                                 ConstView unlabelled, const JobConfig& config, Random random,
                                 const Run& run);

struct ClassifierTraining {
  TrainedClassifier trained;
  Index samples = 0;
  double seconds = 0;
};

/// Likewise from a feature folder to a model file, with a checkpoint beside it.
ClassifierTraining train_classifier(const Path& folder, const JobConfig& config,
                                    const Output& output, const Run& run);

/// Throws InputError, which starts with `name`, for a model of scores.
void require_probabilities(const ClassifierModel& model, const std::string& name);

/// For the rows of these files or folders, whose number it returns. Messages call the model `name`.
Index write_predictions(const ClassifierModel& model, const std::string& name,
                        std::span<const std::string> sources, const PredictionFormat& format,
                        const Output& output, const Run& run);

}  // namespace taskdict
