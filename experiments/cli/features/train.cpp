#include "attributes/model_file.hpp"
#include "cli/features/rows.hpp"
#include "cli/outputs.hpp"
#include "protocols/attribute_trials.hpp"

namespace taskdict::commands {

Outcome train_features(const Arguments& arguments, const Config& config, Console& console) {
  check_output(arguments.out, arguments.overwrite);
  const std::unique_ptr<Backend> backend = console.open(arguments.device);
  const FeatureSet set = read_feature_set(arguments.data, config.feature_protocol.files);
  const std::vector<Index> rows = known_samples(set, arguments.data, config.feature_protocol);

  const Stopwatch stopwatch;
  const auto [model, history] = fit_attribute_model(*backend, set, rows, arguments.data, config,
                                                    Random(config.seed), console);
  const double seconds = stopwatch.seconds();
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
          fmt::format("Learnt {} {} atoms from {} samples on {} in {:.1f} s.\nWrote {}\n",
                      history.empty() ? "a classifier on the" : "a dictionary of", atoms,
                      rows.size(), backend->name(), seconds, arguments.out)};
}

}  // namespace taskdict::commands
