// `run`: every method in every setting on every split, and then the report.
#include <fmt/format.h>

#include <set>

#include "engine/presentation.hpp"
#include "engine/result_folder.hpp"
#include "files/text.hpp"

namespace taskdict {
namespace {

const Trial::Score& validation_score(const Trial& trial) {
  const auto score = std::ranges::find(trial.scores, "validation", &Trial::Score::part);
  if (score == trial.scores.end()) throw InputError("[choose] needs a score on validation samples");
  return *score;
}

void warn_of_stray_columns(const Design& design, const Words& settings, Console& console) {
  for (const Quotation& quoted : design.quoted) {
    const auto stray = std::ranges::find_if(quoted.columns, [&](const std::string& column) {
      return std::ranges::count(settings, column) == 0 && !can_name_part(design, column);
    });
    if (stray == quoted.columns.end()) continue;
    console.warn(fmt::format("{}: this run has no setting \"{}\", so that column is left out",
                             quoted.source, *stray));
  }
}

class Experiment {
 public:
  Experiment(const Config& config, Trials& trials, ResultFolder& folder, Console& console)
      : config_(config),
        settings_(cross(config.design.variants, config.design.sweep)),
        candidates_(cross({}, config.design.choose)),
        trials_(trials),
        folder_(folder),
        console_(console) {}

  /// Tries every config on the data, before the long work. Returns the splits of each setting.
  std::vector<Json> plan() {
    std::vector<Json> splits(settings_.size());
    for (std::size_t s = 0; s < settings_.size(); ++s) {
      for (const Setting& candidate : candidates_) {
        const auto work = [&] { return trials_.plan(resolve(settings_[s], candidate)); };
        const Json planned = settings_.size() == 1 ? work() : naming(settings_[s].name(), work);
        if (splits[s].is_null()) splits[s] = planned;
        if (planned != splits[s])
          throw InputError("[choose] cannot vary the splits, as {} does", candidate.name());
        if (!candidate.points.empty() && planned.front().value("validation", Json()).empty()) {
          throw InputError("[choose] needs validation samples, and the keys of [split] leave none");
        }
      }
    }
    return splits;
  }

  std::vector<Finding> run(const Backend& backend) {
    resumer_.emplace(trials_.fingerprint(), backend.name(), console_);
    folder_.begin();
    std::vector<Finding> findings;
    for (std::size_t s = 0; s < settings_.size(); ++s) {
      const Words methods = trials_.methods(resolve(settings_[s], candidates_.front()));
      recall(s, methods);
      for (const Setting& candidate : candidates_) {
        for (Index split = 0; split < config_.splits; ++split)
          run_methods(s, candidate, split, methods);
      }
      for (const std::string& method : methods) {
        Finding& finding =
            findings.emplace_back(Finding{method, settings_[s], seen_by(method, settings_[s]), {}});
        for (Index split = 0; split < config_.splits; ++split) {
          finding.splits.push_back(records_.at(trial_name(method, s, split)));
        }
      }
    }
    return findings;
  }

  /// The first variant with the last value of each axis, which stands for the experiment in
  /// pictures.
  const Setting& shown_setting() const {
    return settings_[settings_.size() / std::max<std::size_t>(config_.design.variants.size(), 1) -
                     1];
  }

  /// With the candidate that its last method to make a choice took in the first split, if any has
  /// yet.
  Config shown_config() const { return resolve(shown_setting(), shown_candidate()); }

  /// Those that were trained with the shown config.
  std::map<std::string, Path> shown_models() const {
    std::map<std::string, Path> models;
    for (const std::string& method : trials_.methods(shown_config())) {
      const Path model = folder_.file("models", shown_trial(method), "model");
      const std::string& chosen = records_.at(shown_trial(method)).chosen;
      if (exists(model) && (chosen.empty() || chosen == seen_by(method, shown_candidate()).name()))
        models[method] = model;
    }
    return models;
  }

  Words setting_names() const {
    Words names(settings_.size());
    std::ranges::transform(settings_, names.begin(), &Setting::name);
    return names;
  }

  Json timings() const {
    std::map<std::string, double> totals;
    for (const auto& [name, record] : records_) {
      for (const auto& [stage, seconds] : record.seconds) totals[stage + "_seconds"] += seconds;
    }
    return totals.empty() ? Json::object() : Json(totals);
  }

 private:
  Config resolve(const Setting& setting, const Setting& candidate) const {
    Changes changes = setting.changes();
    std::ranges::copy(candidate.changes(), std::back_inserter(changes));
    return with_changes(config_, changes);
  }

  std::string shown_trial(const std::string& method) const {
    return trial_name(method, &shown_setting() - settings_.data(), 0);
  }

  Setting shown_candidate() const {
    Setting shown = candidates_.front();
    for (const std::string& method : trials_.methods(resolve(shown_setting(), shown))) {
      const auto record = records_.find(shown_trial(method));
      if (record == records_.end() || record->second.chosen.empty()) continue;
      shown = *std::ranges::find(candidates_, record->second.chosen, [&](const Setting& other) {
        return seen_by(method, other).name();
      });
    }
    return shown;
  }

  Setting seen_by(const std::string& method, Setting setting) const {
    const auto uses = [&](const std::string& key) { return trials_.uses(method, key); };
    std::erase_if(setting.points,
                  [&](const auto& point) { return std::ranges::none_of(point.first->keys, uses); });
    const auto matters = [&](const Variant& variant) {
      return std::ranges::any_of(variant.changes, uses, &Changes::value_type::first);
    };
    if (std::ranges::none_of(config_.design.variants, matters)) setting.variant = nullptr;
    return setting;
  }

  // A trial is named after the first of the settings that its method cannot tell apart.
  std::string trial_name(const std::string& method, std::size_t s, Index split) const {
    if (settings_.size() == 1) return fmt::format("{}-split{}", method, split + 1);
    const std::string seen = seen_by(method, settings_[s]).name();
    const auto first = std::ranges::find(
        settings_, seen, [&](const Setting& other) { return seen_by(method, other).name(); });
    return fmt::format("{}-setting{}-split{}", method, first - settings_.begin() + 1, split + 1);
  }

  void recall(std::size_t s, const Words& methods) {
    Index count = 0;
    for (const std::string& method : methods) {
      for (Index split = 0; split < config_.splits; ++split) {
        const std::string name = trial_name(method, s, split);
        if (records_.contains(name)) continue;
        if (std::optional<Record> record = folder_.recall(name, *resumer_)) {
          records_[name] = std::move(*record);
          ++count;
        }
      }
    }
    if (count > 0)
      console_.say(
          fmt::format("{}: {} trial(s) kept from the earlier run", settings_[s].name(), count));
  }

  void run_methods(std::size_t s, const Setting& candidate, Index split, const Words& methods) {
    std::string context = fmt::format("split {}/{}", split + 1, config_.splits);
    if (!candidate.points.empty()) context = candidate.name() + ", " + context;
    if (settings_.size() > 1) context = settings_[s].name() + ", " + context;
    console_.set_context(context);

    const Config config = resolve(settings_[s], candidate);
    std::string line;
    for (const std::string& method : methods) {
      const std::string name = trial_name(method, s, split);
      const Setting seen = seen_by(method, candidate);
      if (records_.contains(name)) continue;
      Contest& contest = contests_[name];
      if (!contest.tried.insert(seen.name()).second) continue;

      Trial trial;
      resumer_->with_checkpoint(
          folder_.checkpoint(name, contest.tried.size()), config,
          [&](Checkpoint& checkpoint) { trial = trials_.run(config, method, split, checkpoint); });
      // Test scores stay out of sight until the choice is made.
      const Trial::Score& shown =
          seen.points.empty() ? trial.scores.at(0) : validation_score(trial);
      line += fmt::format("  {} {}{} {:.4f}", method, seen.points.empty() ? "" : "validation ",
                          shown.metric, shown.value);
      contest.enter(std::move(trial), seen);
      if (seen.name() == seen_by(method, candidates_.back()).name()) keep(name);
    }
    if (!line.empty()) console_.say(context + ":" + line);
  }

  void keep(const std::string& name) {
    const Contest contest = std::move(contests_.extract(name).mapped());
    const Record& record = records_[name] = {contest.best.scores, contest.best.curves,
                                             contest.seconds, contest.chosen};
    folder_.store(name, *resumer_, record, contest.best.files);
  }

  // The candidates for one method on one split. Of equals, the first wins.
  struct Contest {
    std::set<std::string> tried;
    Trial best;
    std::string chosen;
    std::map<std::string, double> seconds;

    void enter(Trial trial, const Setting& candidate) {
      for (const auto& [stage, taken] : trial.seconds) seconds[stage] += taken;
      if (tried.size() > 1) {
        const Trial::Score& score = validation_score(trial);
        if (!is_better(score.metric, score.value, validation_score(best).value)) return;
      }
      best = std::move(trial);
      chosen = candidate.points.empty() ? "" : candidate.name();
    }
  };

  const Config& config_;
  const std::vector<Setting> settings_;
  const std::vector<Setting> candidates_;
  Trials& trials_;
  ResultFolder& folder_;
  Console& console_;
  std::optional<Resumer> resumer_;
  std::map<std::string, Contest> contests_;
  std::map<std::string, Record> records_;
};

}  // namespace

Outcome run_experiment(const Arguments& arguments, const Config& config, Console& console,
                       const std::function<std::unique_ptr<Trials>(Backend&)>& open) {
  const Stopwatch stopwatch;
  ResultFolder folder(arguments, config);
  announce_resuming(arguments.out.empty() ? "--resume --out " + folder.path().string()
                                          : "--resume");
  const std::unique_ptr<Backend> backend = console.open(arguments.device);
  const std::unique_ptr<Trials> trials = open(*backend);
  Experiment experiment(config, *trials, folder, console);
  const std::vector<Json> splits = experiment.plan();
  const Words settings = experiment.setting_names();
  warn_of_stray_columns(config.design, settings, console);
  std::string summary = trials->summary(experiment.shown_config());
  if (settings.size() > 1)
    summary += fmt::format(" These counts, and the examples, are for {}.",
                           experiment.shown_setting().name());
  console.say(fmt::format("{} On {}.", summary, backend->name()));
  const std::vector<Finding> findings = experiment.run(*backend);
  console.set_context("report");

  const std::string& title = config.design.title;
  report::Document document{
      .title = title.empty() ? Path(arguments.config).stem().string() : title,
      .summary = summary,
      .facts = {{"Data", arguments.data},
                {"Splits", std::to_string(config.splits)},
                {"Seed", std::to_string(config.seed)},
                {"Device", backend->name()},
                {"Version", "taskdict " TASKDICT_VERSION}},
      .sections = present(findings, config.design, experiment.shown_setting()),
      .config = to_toml(config)};
  std::ranges::move(trials->illustrate(experiment.shown_config(), experiment.shown_models()),
                    std::back_inserter(document.sections));

  Json metrics = {{"version", TASKDICT_VERSION}, {"seed", config.seed},
                  {"device", backend->name()},   {"threads", thread_count()},
                  {"data", arguments.data},      {"out", folder.path().string()},
                  {"settings", settings},        {"timings", experiment.timings()}};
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
