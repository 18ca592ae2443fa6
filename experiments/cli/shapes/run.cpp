#include <fmt/format.h>

#include "cli/outputs.hpp"
#include "cli/run_folder.hpp"
#include "cli/shapes/inputs.hpp"
#include "protocols/shape_retrieval.hpp"
#include "shapes/keys.hpp"
#include "shapes/model_file.hpp"

namespace taskdict::commands {
namespace {

constexpr Index matches_listed = 10;

Json named_splits(std::span<const Split> splits, std::span<const ShapeEntry> shapes) {
  Words names;
  for (const ShapeEntry& shape : shapes) names.push_back(shape.name);
  Json listed = Json::array();
  for (const Split& split : splits) {
    listed.push_back(
        {{"train", select_items(names, split.train)}, {"test", select_items(names, split.test)}});
  }
  return listed;
}

std::string rankings_table(const Matrix<double>& bags, std::span<const ShapeEntry> shapes) {
  std::vector<std::string> lines(bags.rows());
  parallel_for(bags.rows(), [&](Index query) {
    const std::vector<Match> ranking = rank_others(bags, query, Metric::l1);
    for (Index rank = 0; rank < std::min(matches_listed, std::ssize(ranking)); ++rank) {
      const ShapeEntry& match = shapes[ranking[rank].sample];
      lines[query] += fmt::format("{},{},{},{:.6g},{:d}\n", csv_cell(shapes[query].name), rank + 1,
                                  csv_cell(match.name), ranking[rank].distance,
                                  match.label == shapes[query].label);
    }
  });
  return fmt::format("query,rank,match,distance,relevant\n{}", fmt::join(lines, ""));
}

std::string loss_table(std::span<const StepRecord> history) {
  std::string table = "step,loss,violating\n";
  for (Index t = 0; t < std::ssize(history); ++t) {
    table += fmt::format("{},{:.6g},{:.6g}\n", t + 1, history[t].loss, history[t].violating);
  }
  return table;
}

void store(RunFolder& folder, const std::string& method, Index split, const Trial& trial,
           std::span<const ShapeEntry> test) {
  write_model(folder.trial_file("models", method, split, "model"), to_stored(trial.trained.model));
  write_bytes(folder.trial_file("rankings", method, split, "csv"),
              rankings_table(trial.bags, test));
  if (trial.trained.history.empty()) return;
  write_bytes(folder.trial_file("losses", method, split, "csv"), loss_table(trial.trained.history));
}

}  // namespace

Outcome run_shapes(const Arguments& arguments, Config config, Console& console) {
  RunFolder folder(arguments, config);
  const std::unique_ptr<Backend> backend = console.open(arguments.device);
  const Inputs inputs(list_labelled(arguments.data, config, console), arguments, console);
  inputs.settle(config.shapes);
  const std::vector<int> labels = inputs.labels();
  const std::vector<Split> splits =
      naming(arguments.data, [&] { return plan_splits(labels, config); });
  console.say(fmt::format("{} shapes in {} classes; {} train and {} test in each split; on {}",
                          inputs.size(), std::ranges::max(labels) + 1, splits.front().train.size(),
                          splits.front().test.size(), backend->name()));

  const Stopwatch stopwatch;
  const std::vector<Shape> shapes = inputs.load(config.shapes, console);
  const TrainingSet collection{pointers_to(shapes), labels};
  const double describe_seconds = stopwatch.seconds();
  double train_seconds = 0;
  double encode_seconds = 0;

  Results results;
  for (Index i = 0; i < config.splits; ++i) {
    std::string line = fmt::format("split {}/{}", i + 1, config.splits);
    console.set_context(line);
    line += ", map:";
    for (const ShapeMethod method : config.shape_protocol.methods) {
      const std::string name = name_of(method, shape_method_names());
      ShapeOptions options = config.shapes;
      options.dictionary.method = method;
      Trial trial = run_trial(*backend, collection, splits[i], options,
                              Random(config.seed).fork("training", i), console);
      trial.trained.model.from_descriptor_files = !inputs.has_meshes();
      store(folder, name, i, trial, select_items(inputs.entries(), splits[i].test));
      for (const auto& [metric, measure] : retrieval_measures) {
        results.add(name, "default", std::string(metric), trial.scores.*measure);
      }
      train_seconds += trial.train_seconds;
      encode_seconds += trial.encode_seconds;
      line += fmt::format("  {} {:.4f}", name, trial.scores.map);
    }
    console.say(line);
  }

  const Json timings = {{"describe_seconds", describe_seconds},
                        {"train_seconds", train_seconds},
                        {"encode_seconds", encode_seconds}};
  Outcome outcome = folder.finish(
      *backend, named_splits(splits, inputs.entries()),
      {{"shapes", inputs.size()}, {"skipped", inputs.skipped()}, {"timings", timings}}, results);
  outcome.text += inputs.skipped_note();
  return outcome;
}

}  // namespace taskdict::commands
