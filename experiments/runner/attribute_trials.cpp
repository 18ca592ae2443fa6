#include "runner/attribute_trials.hpp"

#include <set>
#include "core/classes.hpp"
#include "core/error.hpp"
#include "core/stopwatch.hpp"
#include "io/store/fingerprint.hpp"
#include "pipeline/attributes/training.hpp"

namespace taskdict {
namespace {

// Equal for two configs that learn the same from the known classes.
std::string known_keys(JobConfig config) {
  FeatureProtocol& protocol = config.feature_protocol;
  protocol.novel_sizes.train = protocol.novel_sizes.validation = 0;
  protocol.methods = {FeatureMethod::attributes};
  return to_toml(std::move(config));
}

bool fixes_size(const JobConfig& config) {
  const ObjectiveOptions& objective = config.attributes.objective;
  return objective.min_atoms == objective.max_atoms && config.feature_protocol.dictionary.empty();
}

bool takes_learners_size(FeatureMethod method) {
  return method != FeatureMethod::features && method != FeatureMethod::manual_attributes &&
         method != FeatureMethod::classemes;
}

Random training_random(const JobConfig& config, Index split) {
  return Random(config.seed).fork("training", split);
}

void check_baselines(const FeatureSet& set, const Path& folder, const FeatureProtocol& protocol,
                     const Split& known) {
  for (const FeatureMethod method : protocol.methods) {
    if (method == FeatureMethod::attributes) continue;
    const Words names = set.targets.select(known.train).without_unused_names().names;
    if (set.targets.kind == TargetKind::scores || names.size() < 2) {
      throw input_error("run.methods: {} needs training samples with at least two different labels",
                        name_of(method, feature_method_names()));
    }
    if (method == FeatureMethod::manual_attributes)
      manual_attributes(set.targets, names, folder, protocol);
  }
}

// The learner would miss these files only when its turn came, after other settings had run.
void check_learner_files(const FeatureSet& set, const Path& folder, const JobConfig& config,
                         const Split& known, const Run& run) {
  const AttributeOptions& options = config.attributes;
  if (const std::string& earlier = config.feature_protocol.dictionary; !earlier.empty()) {
    read_model(earlier);
    run.warn("the scores hold only if {} was trained on none of these samples", earlier);
  } else if (options.objective.beta > 0 && !options.relatedness.file.empty() &&
             options.relatedness.source != RelatednessSource::neighbours) {
    make_relatedness(options.relatedness, folder, set.targets, set.features.rows(), known.train,
                     {});
  }
}

}  // namespace

const FeatureSet& AttributeTrials::data(const JobConfig& config) {
  const FeatureFiles& files = config.feature_protocol.files;
  const Words names = {files.features,
                       files.labels,
                       files.scores,
                       files.columns.kept,
                       config.feature_protocol.dictionary,
                       std::to_string(static_cast<int>(files.label_case))};
  if (!sets_.contains(names)) {
    // Every rank holds all the samples, and the first speaks of them.
    const Run whole = {run_.backend, run_.leads() ? run_.monitor : no_monitor()};
    FeatureSet& set = sets_[names] = load_feature_set(folder_, config, Parts::all, whole);
    set.first_copies = first_copies<float>(set.features);
  }
  const FeatureSet& set = sets_.at(names);
  if (!set.schema.origin.empty() &&
      scales_each_sample(config.attributes.preprocess.normalisation) &&
      config.feature_protocol.dictionary.empty())
    throw input_error(
        "{}: lies far from 0, so one run cannot both normalise its rows and centre them",
        files.features);
  return set;
}

std::vector<FeatureSplit> AttributeTrials::plan(const JobConfig& config) {
  const FeatureSet& set = data(config);
  const FeatureProtocol& protocol = config.feature_protocol;
  std::vector<FeatureSplit> splits;
  for (Index i = 0; i < config.splits; ++i) {
    splits.push_back(
        with_error_context(folder_, [&] { return plan_feature_split(set, folder_, config, i); }));
    check_baselines(set, folder_, protocol, splits.back().known);
  }
  if (planned_[known_keys(config)]++ == 0)
    check_learner_files(set, folder_, config, splits.front().known, run_);
  finds_size_ |= !fixes_size(config);

  for (const Path& file : further_files(folder_, config)) {
    if (!other_files_.contains(file))
      other_files_[file] = Fingerprint().add(read_bytes(file)).value();
  }
  return splits;
}

std::uint64_t AttributeTrials::fingerprint() const {
  Fingerprint print;
  std::set<Words> seen;
  for (const auto& [keys, set] : sets_) {
    if (seen.emplace(keys.begin(), keys.begin() + 3).second) print.add(fingerprint_of(set));
  }
  for (const auto& [file, contents] : other_files_) print.add(contents);
  return print.value();
}

bool AttributeTrials::uses(FeatureMethod method, const std::string& key) const {
  const auto is_in = [&](std::initializer_list<std::string_view> groups) {
    return std::ranges::any_of(groups,
                               [&](std::string_view group) { return key.starts_with(group); });
  };
  if (key == "run.methods") return false;
  if (is_in({"data.attribute"})) return method == FeatureMethod::manual_attributes;
  if (method == FeatureMethod::attributes || method == FeatureMethod::predicted_class) return true;
  if (is_in({"dictionary.min_atoms", "dictionary.max_atoms"})) return takes_learners_size(method);
  if (is_in({"dictionary.", "embedding.", "objective.", "relatedness."}))
    return finds_size_ && takes_learners_size(method);
  return method != FeatureMethod::features ||
         !is_in({"classifier.kind", "classifier.regularisation", "retrieval."});
}

FeatureOutcome AttributeTrials::run(const JobConfig& config, FeatureMethod method, Index split,
                                    Checkpoint& checkpoint) {
  const FeatureSet& set = data(config);
  const FeatureSplit rows = plan_feature_split(set, folder_, config, split);
  const std::string keys = known_keys(config);
  Stopwatch stopwatch;
  double train_seconds = 0;
  Learnt learnt = std::exchange(kept_[{method, split}], {});
  if (learnt.keys != keys) {
    learnt = {keys,
              method == FeatureMethod::attributes ? train(config, rows.known, split, checkpoint)
                                                  : nullptr,
              {}};
    Representation representation =
        learnt.trained ? represent(run_.backend, learnt.trained, config.feature_protocol.ranking,
                                   training_random(config, split))
                       : fit_baseline(config, method, rows.known, split, checkpoint);
    train_seconds = stopwatch.lap();
    learnt.assessment = assess(std::move(representation), set, rows, config);
  }

  FeatureOutcome outcome{learnt.assessment.scores, learnt.assessment.retrieval, learnt.trained,
                         train_seconds};
  std::ranges::move(score_novel_classes(learnt.assessment, set, rows.novel, config),
                    std::back_inserter(outcome.scores));
  outcome.score_seconds = stopwatch.lap();
  if (planned_[keys] > 1) kept_[{method, split}] = std::move(learnt);
  return outcome;
}

std::shared_ptr<const TrainedBinaryModel> AttributeTrials::train(const JobConfig& config,
                                                                 const Split& known, Index split,
                                                                 Checkpoint& checkpoint) {
  auto trained = std::make_shared<const TrainedBinaryModel>(
      fit_attributes(data(config), known.train, folder_, config, training_random(config, split),
                     run_.local().with(checkpoint)));
  atoms_[{known_keys(config), split}] = trained->codes.cols();
  return trained;
}

// A baseline gets as many bits as the learner has in this split, even if that takes training it.
Representation AttributeTrials::fit_baseline(const JobConfig& config, FeatureMethod method,
                                             const Split& known, Index split,
                                             Checkpoint& checkpoint) {
  const std::pair place(known_keys(config), split);
  if (method == FeatureMethod::predicted_class) {
    return represent_by_class(run_.backend, train(config, known, split, checkpoint),
                              config.attributes.predictor, training_random(config, split));
  }
  Index bits = config.attributes.objective.max_atoms;
  if (takes_learners_size(method) && !fixes_size(config)) {
    if (!atoms_.contains(place)) train(config, known, split, checkpoint);
    bits = atoms_.at(place);
  }
  if (!bench_ || benched_ != place) {
    bench_ = std::make_unique<BaselineBench>(data(config), folder_, config, known,
                                             training_random(config, split), run_.local());
    benched_ = place;
  }
  return bench_->represent(method, bits);
}

}  // namespace taskdict
