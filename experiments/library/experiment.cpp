// The part of the installed library that rests on the runner.
#include "taskdict/experiment.hpp"

#include "api/call.hpp"
#include "pipeline/resuming.hpp"
#include "runner/trials.hpp"

namespace taskdict::v1 {

Results run_experiment(const Config& config, const std::filesystem::path& data,
                       const ResultOptions& options, const Context& context) {
  if (config.base.empty()) throw input_error("an experiment needs a config, such as \"shapes\"");
  Words assignments;
  for (const auto& [key, value] : config.settings)
    assignments.push_back(key + "=" + to_text(value));
  const ExperimentFiles files = {config.base,
                                 data,
                                 {context.cache, options.skip_bad, "skip_bad"},
                                 {options.folder, options.overwrite, options.resume}};
  check_apart(std::array{options.folder}, std::array{data});
  const JobConfig job = config_for(config.base, assignments, files.out);
  const auto [metrics, text] =
      with_run(context, [&](const Run& run) { return taskdict::run_experiment(files, job, run); });
  Results results = {metrics.at("out").get<std::string>(), {}, text};
  for (const Json& row : metrics.at("results"))
    results.rows.push_back(
        {row.at("method"), row.at("setting"), row.at("metric"), row.at("values")});
  return results;
}

}  // namespace taskdict::v1
