#include "attributes/model_file.hpp"
#include "cli/features/advice.hpp"
#include "cli/features/rows.hpp"
#include "cli/run_folder.hpp"
#include "protocols/attribute_trials.hpp"

namespace taskdict::commands {
namespace {

Json numbered_splits(std::span<const FeatureSplit> splits) {
  Json listed = Json::array();
  for (const auto& [known, novel] : splits) {
    Json split = {{"train", known.train}, {"validation", known.validation}, {"test", known.test}};
    if (!novel.test.empty()) {
      split.update({{"novel_train", novel.train},
                    {"novel_validation", novel.validation},
                    {"novel_test", novel.test}});
    }
    listed.push_back(split);
  }
  return listed;
}

}  // namespace

Outcome run_features(const Arguments& arguments, const Config& config, Console& console) {
  const std::string method = "attributes";
  RunFolder folder(arguments, config);
  const std::unique_ptr<Backend> backend = console.open(arguments.device);
  const FeatureSet set = read_feature_set(arguments.data, config.feature_protocol.files);
  const std::vector<FeatureSplit> splits =
      naming(arguments.data, [&] { return plan_splits(set, arguments.data, config); });
  console.say(fmt::format("{} samples of {} features; {} train and {} test in each split; on {}",
                          set.features.rows(), set.features.cols(),
                          splits.front().known.train.size(), splits.front().known.test.size(),
                          backend->name()));

  advise_before(config, set, console);
  if (const std::string& earlier = config.feature_protocol.dictionary; !earlier.empty()) {
    console.warn(
        fmt::format("the scores hold only if {} was trained on none of these samples", earlier));
  }

  Results results;
  double train_seconds = 0;
  double score_seconds = 0;
  for (Index i = 0; i < config.splits; ++i) {
    std::string line = fmt::format("split {}/{}", i + 1, config.splits);
    console.set_context(line);
    const Random random = Random(config.seed).fork("training", i);
    Stopwatch stopwatch;
    const TrainedAttributeModel trained = fit_attribute_model(
        *backend, set, splits[i].known.train, arguments.data, config, random, console);
    const auto& [model, history, codes] = trained;
    train_seconds += stopwatch.lap();
    if (i == 0) advise_after(config, model, console);
    line += ":";
    for (const Score& score : score_model(*backend, trained, set, splits[i], config, random)) {
      results.add(method, score.setting, score.metric, score.value);
      if (score.setting == "default") line += fmt::format("  {} {:.4g}", score.metric, score.value);
    }
    score_seconds += stopwatch.lap();
    write_model(folder.trial_file("models", method, i, "model"), to_stored(model));
    if (!history.empty())
      write_bytes(folder.trial_file("losses", method, i, "csv"), passes_table(history));
    console.say(line);
  }
  const Json timings = {{"train_seconds", train_seconds}, {"score_seconds", score_seconds}};
  return folder.finish(*backend, numbered_splits(splits),
                       {{"samples", set.features.rows()}, {"timings", timings}}, results);
}

}  // namespace taskdict::commands
