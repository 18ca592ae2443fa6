#include "protocols/attribute_scores.hpp"

#include "core/error.hpp"
#include "learn/predict/agreement.hpp"

namespace taskdict {
namespace {

std::vector<std::pair<std::string, double>> score_predictions(const TargetSet& predicted,
                                                              const TargetSet& truth,
                                                              bool are_clusters) {
  if (are_clusters) return {{"clustering_accuracy", matched_accuracy(predicted, truth)}};
  if (truth.kind == TargetKind::classes) return {{"accuracy", accuracy(predicted, truth)}};
  if (truth.kind == TargetKind::label_sets) return {{"f1", label_f1(predicted, truth)}};
  return {{"rmse", root_mean_square_error(predicted.scores, truth.scores)},
          {"rank_correlation", rank_correlation(predicted.scores, truth.scores)}};
}

EncodedSet encoded_rows(const Representation& representation, const FeatureSet& set,
                        std::span<const Index> rows) {
  if (rows.empty()) return {};
  return {representation.encode(set.features.select_rows(rows)), set.targets.select(rows)};
}

// Held-out samples are classified, and query the training samples by Hamming distance.
struct HeldOutScorer {
  const Classifier& classifier;
  bool gives_clusters;
  const Bits& database;
  const TargetSet& database_targets;
  Index shared_labels;

  Retrieval add(const std::string& part, const EncodedSet& held_out,
                std::vector<Score>& scores) const {
    const auto& [samples, truth] = held_out;
    if (truth.kind == TargetKind::none) return {};
    const Index first = std::ssize(scores);
    for (const auto& [metric, value] :
         score_predictions(classifier(samples), truth, gives_clusters))
      scores.push_back({part, metric, value});
    if (truth.kind == TargetKind::scores || database.cols() == 0) return {};

    Retrieval found =
        hamming_retrieval(samples.bits, truth, database, database_targets, shared_labels);
    if (found.queries == 0) {
      throw input_error(
          "no held-out sample shares retrieval.shared_labels = {} labels with a training sample",
          shared_labels);
    }
    // Retrieval is the headline where samples have no single class.
    scores.insert(truth.kind == TargetKind::classes ? scores.end() : scores.begin() + first,
                  {part, "map", found.scores.map});
    return found;
  }
};

}  // namespace

Assessment assess(Representation representation, const FeatureSet& set, const FeatureSplit& split,
                  const JobConfig& config) {
  Assessment result{std::move(representation), {}, {}, {}};
  const Representation& method = result.representation;
  const TargetSet targets = set.targets.select(split.known.train);
  const HeldOutScorer scorer{method.known, config.attributes.predictor.clusters > 0,
                             method.training_codes, targets, config.feature_protocol.shared_labels};
  result.retrieval = scorer.add("", encoded_rows(method, set, split.known.test), result.scores);
  scorer.add("validation", encoded_rows(method, set, split.known.validation), result.scores);
  if (const Index bits = method.training_codes.cols(); bits > 0)
    result.scores.push_back({"", "atoms", static_cast<double>(bits)});
  if (split.novel.test.empty()) return result;

  result.novel_test = encoded_rows(method, set, split.novel.test);
  const auto& [samples, truth] = result.novel_test;
  const Index classes = std::ssize(truth.without_unused_names().names);
  result.novel_clustering =
      matched_accuracy(method.refit({samples, {}}, {}, classes)(samples), truth);
  return result;
}

std::vector<Score> score_novel_classes(const Assessment& assessment, const FeatureSet& set,
                                       const Split& novel, const JobConfig& config) {
  if (novel.test.empty()) return {};
  std::vector<Score> scores;
  if (novel.train.empty()) {
    scores.push_back({"novel", "accuracy", assessment.novel_clustering});
  } else {
    const Representation& method = assessment.representation;
    const EncodedSet training = encoded_rows(method, set, novel.train);
    const EncodedSet validation = encoded_rows(method, set, novel.validation);
    const Classifier classifier = method.refit(training, validation, 0);
    const HeldOutScorer scorer{classifier, false, training.samples.bits, training.targets,
                               config.feature_protocol.shared_labels};
    scorer.add("novel", assessment.novel_test, scores);
    scorer.add("novel validation", validation, scores);
  }
  scores.push_back({"novel", "clustering_accuracy", assessment.novel_clustering});
  return scores;
}

}  // namespace taskdict
