#include "cli/features/advice.hpp"
#include "cli/features/rows.hpp"
#include "cli/model_output.hpp"
#include "cli/outputs.hpp"
#include "io/store/fingerprint.hpp"
#include "learn/attributes/model.hpp"
#include "protocols/attribute_fingerprint.hpp"
#include "protocols/attribute_methods.hpp"

namespace taskdict::commands {

Outcome train_features(const Arguments& arguments, const JobConfig& config, Console& console) {
  const Path folder = arguments.data;
  const FeatureFiles& files = config.feature_protocol.files;
  const std::vector<Path> further = further_files(folder, config);
  for (const std::string& name : {files.features, files.labels, files.scores})
    check_apart(arguments.out, folder / name);
  for (const Path& file : further) check_apart(arguments.out, file);
  const ModelOutput output(arguments, console);
  const std::unique_ptr<Backend> backend = console.open(arguments.device);
  Communicator& ranks = console.ranks();
  const FeatureSet set = read_feature_set(folder, files, ranks);
  const std::vector<Index> rows = known_samples(set, folder, config.feature_protocol);
  advise_before(config, set, console, ranks);

  Fingerprint data;
  data.add(fingerprint_of(set, ranks));
  for (const Path& file : further) data.add(read_bytes(file));
  TrainedBinaryModel trained;
  double seconds = 0;
  output.train(config, data.value(), *backend, [&](Checkpoint& checkpoint) {
    const Stopwatch stopwatch;
    trained = fit_attribute_model(*backend, set, rows, folder, config, Random(config.seed), console,
                                  checkpoint, ranks);
    seconds = stopwatch.seconds();
    advise_after(config, trained.model, console);
    return to_stored(trained.model);
  });

  const auto& [model, history, codes] = trained;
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
