// `run`: the experiment, and then its report.
#include <fmt/format.h>

#include "core/stopwatch.hpp"
#include "io/text.hpp"
#include "runner/experiment.hpp"
#include "runner/presentation.hpp"

namespace taskdict {
namespace {

void warn_of_stray_columns(const Design& design, const Words& settings, const Run& run) {
  for (const Quotation& quoted : design.quoted) {
    const auto stray = std::ranges::find_if(quoted.columns, [&](const std::string& column) {
      return std::ranges::count(settings, column) == 0 && !can_name_part(design, column);
    });
    if (stray == quoted.columns.end()) continue;
    run.warn("{}: this run has no setting \"{}\", so that column is left out", quoted.source,
             *stray);
  }
}

}  // namespace

ExperimentResult run_experiment(const ExperimentFiles& files, const JobConfig& config,
                                const Run& caller, TrialsFactory open) {
  if (config.task == Task::dictionary) {
    throw input_error("{}: a dictionary has no test scores to run for; use taskdict train",
                      files.config);
  }
  const Stopwatch stopwatch;
  ExperimentMonitor monitor(caller.monitor);
  const Run run = {caller.backend, monitor, caller.ranks};
  ResultFolder folder(files, config, run);
  if (run.leads()) {
    announce_resuming(files.out.path.empty() ? "--resume --out " + folder.path().string()
                                             : "--resume");
  }
  if (!open) {
    open = config.task == Task::shapes       ? shape_trials
           : config.task == Task::attributes ? attribute_trials
                                             : classifier_trials;
  }
  const std::unique_ptr<Trials> trials = open(files, run);
  Experiment experiment(config, *trials, folder, monitor, run);
  const std::vector<Json> splits = experiment.plan();
  const Words settings = experiment.setting_names();
  warn_of_stray_columns(config.design, settings, run);
  std::string summary = trials->summary(experiment.shown_config());
  if (settings.size() > 1)
    summary += fmt::format(" These counts, and the examples, are for {}.",
                           experiment.shown_setting().name());
  run.note("{} On {}.", summary, run.backend.name());
  const std::vector<Finding> findings = experiment.run();
  if (!run.leads() && !trials->is_shared()) return {};
  monitor.set_context("report");
  std::vector<report::Section> examples =
      trials->illustrate(experiment.shown_config(), experiment.shown_models());
  if (!run.leads()) return {};

  const std::string& title = config.design.title;
  report::Document document{
      .title = title.empty() ? Path(files.config).stem().string() : title,
      .summary = summary,
      .facts = {{"Data", files.data},
                {"Splits", std::to_string(config.splits)},
                {"Seed", std::to_string(config.seed)},
                {"Device", run.backend.name()},
                {"Version", "taskdict " TASKDICT_VERSION}},
      .sections = present(findings, config.design, experiment.shown_setting()),
      .config = to_toml(config)};
  std::ranges::move(examples, std::back_inserter(document.sections));

  Json metrics = {{"version", TASKDICT_VERSION},  {"seed", config.seed},
                  {"device", run.backend.name()}, {"threads", thread_count()},
                  {"data", files.data},           {"out", folder.path().string()},
                  {"settings", settings},         {"timings", experiment.timings()}};
  metrics.update(trials->details(), true);
  metrics["timings"]["total_seconds"] = stopwatch.seconds();
  metrics["results"] = results_to_json(findings);
  Words skipped;
  for (const Json& bad : metrics.value("skipped", Json::array())) skipped.push_back(bad.at("file"));
  if (!skipped.empty()) document.facts.emplace_back("Bad files left out", short_list(skipped));
  folder.finish(splits, document, metrics);

  return {
      metrics,
      fmt::format("On data not trained on, mean of {} split(s):\n{}{}Took {:.1f} s. Open {}; "
                  "the models and metrics.json are beside it.\n",
                  config.splits, results_to_text(findings),
                  skipped.empty() ? "" : fmt::format("Left out {} bad file(s).\n", skipped.size()),
                  stopwatch.seconds(), (folder.path() / "report.html").string())};
}

}  // namespace taskdict
