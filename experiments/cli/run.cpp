#include <numeric>

#include "cli/run_folder.hpp"
#include "core/error.hpp"
#include "shapes/keys.hpp"

namespace taskdict::commands {
namespace {

/// One method's scores, split by split.
struct MethodScores {
  ShapeMethod method;
  std::vector<RetrievalScores> splits;

  std::string name() const { return name_of(method, shape_method_names()); }
  std::vector<double> values(double RetrievalScores::* measure) const {
    std::vector<double> found;
    found.reserve(splits.size());
    for (const RetrievalScores& scores : splits) found.push_back(scores.*measure);
    return found;
  }
};

double mean_of(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / values.size();
}

Json results_json(std::span<const MethodScores> methods) {
  Json results = Json::array();
  for (const MethodScores& method : methods) {
    for (const auto& [name, measure] : retrieval_measures) {
      const std::vector<double> values = method.values(measure);
      results.push_back({{"method", method.name()},
                         {"setting", "default"},
                         {"metric", name},
                         {"values", values},
                         {"mean", mean_of(values)}});
    }
  }
  return results;
}

std::string results_table(std::span<const MethodScores> methods) {
  std::string table = fmt::format("{:<12}", "method");
  for (const auto& [name, measure] : retrieval_measures) table += fmt::format("  {:>6}", name);
  table += "  range of map\n";
  for (const MethodScores& method : methods) {
    table += fmt::format("{:<12}", method.name());
    for (const auto& [name, measure] : retrieval_measures) {
      table += fmt::format("  {:>{}.4f}", mean_of(method.values(measure)), name.size());
    }
    const auto [least, most] = std::ranges::minmax(method.values(&RetrievalScores::map));
    table += fmt::format("  {:.4f} to {:.4f}\n", least, most);
  }
  return table;
}

}  // namespace

Outcome run(const Arguments& arguments, Console& console) {
  const Stopwatch total;
  Config config = load_config(arguments.config, arguments.assignments);
  const RunFolder folder(arguments);
  const std::unique_ptr<Backend> backend = console.open(arguments.device);
  const Inputs inputs(list_labelled(arguments.data, config, console), arguments, console);
  inputs.settle(config.shapes);
  const std::vector<int> labels = inputs.labels();
  const std::vector<Split> splits =
      naming(arguments.data, [&] { return plan_splits(labels, config); });
  console.say(fmt::format("{} shapes in {} classes; {} train and {} test in each split; on {}",
                          inputs.size(), std::ranges::max(labels) + 1, splits.front().train.size(),
                          splits.front().test.size(), backend->name()));

  const std::vector<Shape> shapes = inputs.load(config.shapes, console);
  const TrainingSet collection{pointers_to(shapes), labels};
  const double describe_seconds = total.seconds();
  double train_seconds = 0;
  double encode_seconds = 0;

  folder.start(config, inputs.entries(), splits);
  std::vector<MethodScores> methods;
  for (const ShapeMethod method : config.protocol.methods) methods.push_back({method, {}});
  for (Index i = 0; i < std::ssize(splits); ++i) {
    std::string line = fmt::format("split {}/{}", i + 1, splits.size());
    console.set_context(line);
    line += ", map:";
    for (MethodScores& method : methods) {
      ShapeOptions options = config.shapes;
      options.dictionary.method = method.method;
      Trial trial = run_trial(*backend, collection, splits[i], options,
                              Random(config.seed).fork("training", i), console);
      trial.trained.model.from_descriptor_files = !inputs.has_meshes();
      folder.store(method.name(), i, trial, select_items(inputs.entries(), splits[i].test));
      method.splits.push_back(trial.scores);
      train_seconds += trial.train_seconds;
      encode_seconds += trial.encode_seconds;
      line += fmt::format("  {} {:.4f}", method.name(), trial.scores.map);
    }
    console.say(line);
  }

  const Json metrics = {{"version", TASKDICT_VERSION},
                        {"seed", config.seed},
                        {"device", backend->name()},
                        {"threads", thread_count()},
                        {"data", arguments.data},
                        {"out", folder.path().string()},
                        {"shapes", inputs.size()},
                        {"skipped", inputs.skipped()},
                        {"timings",
                         {{"describe_seconds", describe_seconds},
                          {"train_seconds", train_seconds},
                          {"encode_seconds", encode_seconds},
                          {"total_seconds", total.seconds()}}},
                        {"results", results_json(methods)}};
  folder.finish(metrics);
  return {metrics,
          fmt::format("Retrieval among the shapes not trained on, mean of {} split(s):\n{}{}"
                      "Took {:.1f} s. Models, rankings and metrics.json are in {}\n",
                      splits.size(), results_table(methods), inputs.skipped_note(), total.seconds(),
                      folder.path().string())};
}

}  // namespace taskdict::commands
