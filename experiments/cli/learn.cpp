// The commands that learn.
#include "cli/commands.hpp"
#include "pipeline/attributes/training.hpp"
#include "pipeline/classifier.hpp"
#include "pipeline/dictionary.hpp"
#include "pipeline/resuming.hpp"
#include "pipeline/shapes/training.hpp"

namespace taskdict::commands {
namespace {

Outcome train_on_shapes(const Arguments& arguments, const JobConfig& config, const Run& run) {
  const auto [trained, shapes, copies, skipped, describe_seconds, train_seconds] =
      train_shapes(arguments.data, config, arguments.reading, arguments.out, run);
  const auto& [model, history] = trained;
  Outcome outcome;
  outcome.json = {
      {"model", arguments.out.path},
      {"method", name_of(model.options.dictionary.method, shape_method_names())},
      {"shapes", shapes},
      {"copies", copies},
      {"atoms", model.dictionary.rows()},
      {"dimension", model.dictionary.cols()},
      {"bits", model.hash.bits()},
      {"seed", config.seed},
      {"device", run.backend.name()},
      {"timings", {{"describe_seconds", describe_seconds}, {"train_seconds", train_seconds}}},
      {"skipped", skipped},
      {"loss", Json::array()}};
  for (const StepRecord& step : history) outcome.json["loss"].push_back(step.loss);
  outcome.text =
      fmt::format("Learnt {} atoms from {} shapes{} on {} in {:.1f} s.\n", model.dictionary.rows(),
                  shapes, copies == 0 ? "" : fmt::format(" and {} copies", copies),
                  run.backend.name(), describe_seconds + train_seconds);
  if (!history.empty()) {
    outcome.text += fmt::format("The triplet loss went from {:.4f} to {:.4f}.\n",
                                history.front().loss, history.back().loss);
  }
  outcome.text += fmt::format("{}Wrote {}\n", left_out_note(skipped), arguments.out.path);
  return outcome;
}

Outcome train_on_features(const Arguments& arguments, const JobConfig& config, const Run& run) {
  const auto [trained, samples, seconds] =
      train_attributes(arguments.data, config, arguments.out, run);
  Json passes = Json::array();
  for (const ObjectiveTerms& terms : trained.history) {
    Json pass = {{"atoms", terms.atoms}, {"objective", terms.total()}};
    for (const auto& [name, term] : objective_terms) pass[std::string(name)] = terms.*term;
    passes.push_back(pass);
  }
  return {{{"model", arguments.out.path},
           {"method", "attributes"},
           {"samples", samples},
           {"atoms", trained.model.bits()},
           {"dimension", trained.model.dimension()},
           {"seed", config.seed},
           {"device", run.backend.name()},
           {"timings", {{"train_seconds", seconds}}},
           {"passes", passes}},
          fmt::format("{} a dictionary of {} atoms with {} samples on {} in {:.1f} s.\nWrote {}\n",
                      passes.empty() ? "Reused" : "Learnt", trained.model.bits(), samples,
                      run.backend.name(), seconds, arguments.out.path)};
}

Outcome train_on_signals(const Arguments& arguments, const JobConfig& config, const Run& run) {
  const auto [model, objectives, signals, seconds] =
      train_dictionary(arguments.data, config, arguments.out, run);
  return {
      {{"model", arguments.out.path},
       {"method", "dictionary"},
       {"samples", signals},
       {"atoms", model.dictionary.rows()},
       {"dimension", model.dimension()},
       {"seed", config.seed},
       {"device", run.backend.name()},
       {"timings", {{"train_seconds", seconds}}},
       {"objectives", objectives}},
      fmt::format("Learnt {} atoms from {} signals on {} in {:.1f} s.\n"
                  "The objective was {:.5g} in the first epoch and {:.5g} in the last.\nWrote {}\n",
                  model.dictionary.rows(), signals, run.backend.name(), seconds, objectives.front(),
                  objectives.back(), arguments.out.path)};
}

Outcome train_for_a_task(const Arguments& arguments, const JobConfig& config, const Run& run) {
  const auto [trained, samples, seconds] =
      train_classifier(arguments.data, config, arguments.out, run);
  const auto& [model, losses, epoch_seconds, code_weight] = trained;
  const double lambda = model.options.coding.lambda;
  return {
      {{"model", arguments.out.path},
       {"method", "classifier"},
       {"samples", samples},
       {"atoms", model.dictionary.rows()},
       {"dimension", model.dimension()},
       {"lambda", lambda},
       {"code_weight", code_weight},
       {"seed", config.seed},
       {"device", run.backend.name()},
       {"timings", {{"train_seconds", seconds}, {"epoch_seconds", epoch_seconds}}},
       {"losses", losses}},
      fmt::format("Learnt {} atoms from {} samples on {} in {:.1f} s, with coding.lambda = {}.\n"
                  "The loss was {:.4g} in the first epoch and {:.4g} in the last.\n"
                  "The code has {:.0f}% of the weight, and the linear part the rest.\nWrote {}\n",
                  model.dictionary.rows(), samples, run.backend.name(), seconds, lambda,
                  losses.front(), losses.back(), 100 * code_weight, arguments.out.path)};
}

}  // namespace

Outcome run(const Arguments& arguments, const Run& run) {
  auto [metrics, text] =
      run_experiment({arguments.config, arguments.data, arguments.reading, arguments.out},
                     config_for(arguments.config, arguments.assignments, arguments.out), run);
  return {std::move(metrics), std::move(text)};
}

Outcome train(const Arguments& arguments, const Run& run) {
  const JobConfig config = config_for(arguments.config, arguments.assignments, arguments.out);
  if (config.task == Task::dictionary) return train_on_signals(arguments, config, run);
  if (config.task == Task::classifier) return train_for_a_task(arguments, config, run);
  return (config.task == Task::shapes ? train_on_shapes : train_on_features)(arguments, config,
                                                                             run);
}

}  // namespace taskdict::commands
