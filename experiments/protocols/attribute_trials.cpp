#include "protocols/attribute_trials.hpp"

#include "attributes/model_file.hpp"
#include "evaluation/agreement.hpp"
#include "evaluation/classes.hpp"
#include "evaluation/retrieval.hpp"

namespace taskdict {
namespace {

std::vector<Index> novel_samples(const FeatureSet& set, const Path& folder,
                                 const FeatureProtocol& protocol) {
  if (protocol.novel_classes.empty()) return {};
  if (set.targets.kind != TargetKind::classes)
    throw InputError("data.novel_classes needs one label a sample");
  return samples_of_classes(set.targets, folder / protocol.novel_classes);
}

// Within each class, or among all the rows if they have no single class.
Split split_rows(const Targets& targets, std::span<const Index> rows, const SplitSizes& sizes,
                 Random random) {
  const bool by_class = targets.kind == TargetKind::classes;
  const std::vector<int> labels =
      by_class ? targets.select(rows).classes() : std::vector<int>(rows.size());
  const std::vector<std::vector<Index>> groups = members_by_class(labels);
  Split split;
  for (std::size_t group = 0; group < groups.size(); ++group) {
    if (groups[group].empty()) continue;
    naming(by_class ? "class " + targets.names[group] : "the data set",
           [&] { deal(select_items(rows, groups[group]), sizes, random, split); });
  }
  if (!rows.empty() && split.test.empty())
    throw InputError("no class has a sample to spare for testing");
  for (std::vector<Index>* part : {&split.train, &split.validation, &split.test})
    std::ranges::sort(*part);
  return split;
}

std::vector<std::pair<std::string, double>> judge_predictions(const Targets& predicted,
                                                              const Targets& truth,
                                                              bool are_clusters) {
  if (are_clusters) return {{"clustering_accuracy", matched_accuracy(predicted, truth)}};
  if (truth.kind == TargetKind::classes) return {{"accuracy", accuracy(predicted, truth)}};
  if (truth.kind == TargetKind::label_sets) return {{"f1", label_f1(predicted, truth)}};
  return {{"rmse", root_mean_square_error(predicted.scores, truth.scores)},
          {"rank_correlation", rank_correlation(predicted.scores, truth.scores)}};
}

/// Scores one model on the held-out parts of one split.
struct Judge {
  Backend& backend;
  const FeatureSet& set;
  Index shared_labels;
  std::vector<Score> scores;

  Bits encode(const AttributeModel& model, std::span<const Index> rows) const {
    return encode_features(backend, model, set.features.select_rows(rows));
  }

  void add_predictions(const std::string& setting, const AttributeModel& model, const Bits& codes,
                       std::span<const Index> rows) {
    for (const auto& [metric, value] :
         judge_predictions(predict(model.predictor, codes), set.targets.select(rows),
                           model.options.predictor.clusters > 0)) {
      scores.push_back({setting, metric, value});
    }
  }

  /// Held-out samples are classified, and query the training samples by Hamming distance.
  void add(const std::string& test_setting, const std::string& validation_setting,
           const AttributeModel& model, const Split& split, const Bits& database) {
    for (const std::vector<Index>* rows : {&split.test, &split.validation}) {
      if (rows->empty()) continue;
      const std::string& setting = rows == &split.test ? test_setting : validation_setting;
      const Bits codes = encode(model, *rows);
      add_predictions(setting, model, codes, *rows);
      if (set.targets.kind == TargetKind::scores) continue;
      const Retrieval found = hamming_retrieval(codes, set.targets.select(*rows), database,
                                                set.targets.select(split.train), shared_labels);
      if (found.queries == 0) {
        throw InputError(
            "no held-out sample shares retrieval.shared_labels = {} labels with a training sample",
            shared_labels);
      }
      scores.push_back({setting, "map", found.scores.map});
    }
  }
};

}  // namespace

std::vector<Index> known_samples(const FeatureSet& set, const Path& folder,
                                 const FeatureProtocol& protocol) {
  std::vector<Index> rows = numbers_between(0, set.features.rows());
  if (!protocol.classes.empty()) rows = samples_of_classes(set.targets, folder / protocol.classes);
  std::vector<Index> novel = novel_samples(set, folder, protocol);
  std::ranges::sort(novel);
  const auto is_novel = [&](Index row) { return std::ranges::binary_search(novel, row); };
  if (const auto both = std::ranges::find_if(rows, is_novel);
      both != rows.end() && !protocol.classes.empty()) {
    throw InputError("{} and {} both list {}", protocol.classes, protocol.novel_classes,
                     set.targets.names[set.targets.labels[*both].front()]);
  }
  std::erase_if(rows, is_novel);
  if (rows.empty())
    throw InputError("{} lists every class, and leaves none to learn from", protocol.novel_classes);
  return rows;
}

TrainedAttributeModel fit_attribute_model(Backend& backend, const FeatureSet& set,
                                          std::span<const Index> training, const Path& folder,
                                          const Config& config, Random random, Progress& progress) {
  const std::string& earlier = config.feature_protocol.dictionary;
  if (earlier.empty())
    return train_attribute_model(backend, set, training, folder, config.attributes, random,
                                 progress);
  const AttributeModel model = to_attribute_model(read_model(earlier), earlier);
  return naming(earlier, [&]() -> TrainedAttributeModel {
    const Matrix<float> features = set.features.select_rows(training);
    return {with_new_predictor(backend, model, features, set.targets.select(training),
                               config.attributes.predictor, random),
            {},
            encode_features(backend, model, features)};
  });
}

std::vector<FeatureSplit> plan_splits(const FeatureSet& set, const Path& folder,
                                      const Config& config) {
  if (set.targets.kind == TargetKind::none)
    throw InputError("an experiment needs data.labels or data.scores");
  if (set.targets.kind != TargetKind::classes && config.attributes.predictor.clusters > 0) {
    throw InputError("classifier.clusters can be scored only against one label a sample");
  }
  const FeatureProtocol& protocol = config.feature_protocol;
  const std::vector<Index> known = known_samples(set, folder, protocol);
  const std::vector<Index> novel = novel_samples(set, folder, protocol);
  std::vector<FeatureSplit> splits;
  splits.reserve(config.splits);
  for (Index i = 0; i < config.splits; ++i) {
    const Random random = Random(config.seed).fork("split", i);
    splits.push_back({split_rows(set.targets, known, protocol.sizes, random),
                      split_rows(set.targets, novel, protocol.novel_sizes, random.fork("novel"))});
  }
  return splits;
}

std::vector<Score> score_model(Backend& backend, const TrainedAttributeModel& trained,
                               const FeatureSet& set, const FeatureSplit& split,
                               const Config& config, Random random) {
  Judge judge{backend, set, config.feature_protocol.shared_labels, {}};
  const AttributeModel& model = trained.model;
  judge.add("default", "validation", model, split.known, trained.codes);
  judge.scores.push_back({"default", "atoms", static_cast<double>(model.encoder.usage.cols())});
  const Split& novel = split.novel;
  if (novel.test.empty()) return judge.scores;

  const auto refit = [&](std::span<const Index> rows, const Targets& targets, Index clusters) {
    PredictorOptions options = config.attributes.predictor;
    options.clusters = clusters;
    return with_new_predictor(backend, model, set.features.select_rows(rows), targets, options,
                              random);
  };
  judge.add("novel", "novel validation", refit(novel.train, set.targets.select(novel.train), 0),
            novel, judge.encode(model, novel.train));
  const Index classes = std::ssize(set.targets.select(novel.test).without_unused_names().names);
  const AttributeModel clustered = refit(novel.test, Targets(), classes);
  judge.add_predictions("novel", clustered, judge.encode(clustered, novel.test), novel.test);
  return judge.scores;
}

}  // namespace taskdict
