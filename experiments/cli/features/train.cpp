#include "attributes/model_file.hpp"
#include "cli/features/advice.hpp"
#include "cli/features/rows.hpp"
#include "cli/outputs.hpp"
#include "protocols/attribute_methods.hpp"

namespace taskdict::commands {

Outcome train_features(const Arguments& arguments, const Config& config, Console& console) {
  check_output(arguments.out, arguments.overwrite);
  const std::unique_ptr<Backend> backend = console.open(arguments.device);
  const FeatureSet set = read_feature_set(arguments.data, config.feature_protocol.files);
  const std::vector<Index> rows = known_samples(set, arguments.data, config.feature_protocol);
  advise_before(config, set, console);

  const Stopwatch stopwatch;
  const auto [model, history, codes] = fit_attribute_model(*backend, set, rows, arguments.data,
                                                           config, Random(config.seed), console);
  const double seconds = stopwatch.seconds();
  advise_after(config, model, console);
  write_model(arguments.out, to_stored(model));

  const Index atoms = model.encoder.usage.cols();
  return {{{"model", arguments.out},
           {"method", "attributes"},
           {"samples", rows.size()},
           {"atoms", atoms},
           {"dimension", set.features.cols()},
           {"seed", config.seed},
           {"device", backend->name()},
           {"timings", {{"train_seconds", seconds}}},
           {"passes", passes_json(history)}},
          fmt::format("{} a dictionary of {} atoms with {} samples on {} in {:.1f} s.\nWrote {}\n",
                      history.empty() ? "Reused" : "Learnt", atoms, rows.size(), backend->name(),
                      seconds, arguments.out)};
}

}  // namespace taskdict::commands
