#include "cli/outputs.hpp"
#include "cli/shapes/inputs.hpp"
#include "core/error.hpp"
#include "shapes/keys.hpp"
#include "shapes/model_file.hpp"

namespace taskdict::commands {

Outcome train_shapes(const Arguments& arguments, Config config, Console& console) {
  check_output(arguments.out, arguments.overwrite);
  const std::unique_ptr<Backend> backend = console.open(arguments.device);
  const Inputs inputs(list_labelled(arguments.data, config, console), arguments, console);
  inputs.settle(config.shapes);
  const ShapeMethod method = config.shapes.dictionary.method;
  if (method == ShapeMethod::supervised) {
    naming(arguments.data, [&] { require_triplets(inputs.labels()); });
  }

  Stopwatch stopwatch;
  const std::vector<Shape> shapes = inputs.load(config.shapes, console);
  const double describe_seconds = stopwatch.lap();
  auto [model, history] = train_shape_model(*backend, {pointers_to(shapes), inputs.labels()},
                                            config.shapes, Random(config.seed), console);
  const double train_seconds = stopwatch.lap();
  model.from_descriptor_files = !inputs.has_meshes();
  write_model(arguments.out, to_stored(model));

  Outcome outcome;
  outcome.json = {
      {"model", arguments.out},
      {"method", name_of(method, shape_method_names())},
      {"shapes", inputs.size()},
      {"atoms", model.dictionary.rows()},
      {"dimension", model.dictionary.cols()},
      {"seed", config.seed},
      {"device", backend->name()},
      {"timings", {{"describe_seconds", describe_seconds}, {"train_seconds", train_seconds}}},
      {"skipped", inputs.skipped()},
      {"loss", Json::array()}};
  for (const StepRecord& step : history) outcome.json["loss"].push_back(step.loss);
  outcome.text =
      fmt::format("Learnt {} atoms from {} shapes on {} in {:.1f} s.\n", model.dictionary.rows(),
                  inputs.size(), backend->name(), describe_seconds + train_seconds);
  if (!history.empty()) {
    outcome.text += fmt::format("The triplet loss went from {:.4f} to {:.4f}.\n",
                                history.front().loss, history.back().loss);
  }
  outcome.text += fmt::format("{}Wrote {}\n", inputs.skipped_note(), arguments.out);
  return outcome;
}

}  // namespace taskdict::commands
