#include "runner/experiment.hpp"

#include <fmt/format.h>

namespace taskdict {
namespace {

const Score& validation_score(const Trial& trial) {
  const auto score = std::ranges::find(trial.scores, "validation", &Score::part);
  if (score == trial.scores.end())
    throw input_error("[choose] needs a score on validation samples");
  return *score;
}

}  // namespace

void Experiment::Contest::enter(Trial trial, const Setting& candidate) {
  for (const auto& [stage, taken] : trial.seconds) seconds[stage] += taken;
  if (tried.size() > 1) {
    const Score& score = validation_score(trial);
    if (!is_better(score.metric, score.value, validation_score(best).value)) return;
  }
  best = std::move(trial);
  chosen = candidate.points.empty() ? "" : candidate.name();
}

Experiment::Experiment(const JobConfig& config, Trials& trials, ResultFolder& folder,
                       ExperimentMonitor& monitor, const Run& run)
    : config_(config),
      settings_(cross(config.design.variants, config.design.sweep)),
      candidates_(cross({}, config.design.choose)),
      trials_(trials),
      folder_(folder),
      monitor_(monitor),
      run_(run) {}

std::vector<Json> Experiment::plan() {
  std::vector<Json> splits(settings_.size());
  for (std::size_t s = 0; s < settings_.size(); ++s) {
    for (const Setting& candidate : candidates_) {
      const auto work = [&] { return trials_.plan(resolve(settings_[s], candidate)); };
      const Json planned =
          settings_.size() == 1 ? work() : with_error_context(settings_[s].name(), work);
      if (splits[s].is_null()) splits[s] = planned;
      if (planned != splits[s])
        throw input_error("[choose] cannot vary the splits, as {} does", candidate.name());
      if (!candidate.points.empty() && planned.front().value("validation", Json()).empty()) {
        throw input_error("[choose] needs validation samples, and the keys of [split] leave none");
      }
    }
  }
  return splits;
}

std::vector<Finding> Experiment::run() {
  resumer_.emplace(trials_.fingerprint());
  for (std::size_t s = 0; s < settings_.size(); ++s) recall(s);
  if (const Index pieces = config_.splits * std::ssize(settings_);
      !trials_.is_shared() && pieces < run_.ranks.count()) {
    run_.warn("only {} of {} ranks will run trials: each takes a setting on a split", pieces,
              run_.ranks.count());
  }
  run_.ranks.meet();  // All must find the folder as the earlier run left it.
  if (run_.leads()) folder_.begin();
  run_.ranks.meet();

  for (std::size_t s = 0; s < settings_.size(); ++s) run_setting(s);
  share_records();

  std::vector<Finding> findings;
  for (std::size_t s = 0; s < settings_.size(); ++s) {
    for (const std::string& method : methods_of(s)) {
      Finding& finding =
          findings.emplace_back(Finding{method, settings_[s], seen_by(method, settings_[s]), {}});
      for (Index split = 0; split < config_.splits; ++split)
        finding.splits.push_back(records_.at(trial_name(method, s, split)));
    }
  }
  return findings;
}

const Setting& Experiment::shown_setting() const {
  return settings_[settings_.size() / std::max<std::size_t>(config_.design.variants.size(), 1) - 1];
}

std::map<std::string, Path> Experiment::shown_models() const {
  std::map<std::string, Path> models;
  for (const std::string& method : trials_.methods(shown_config())) {
    const Path model = folder_.file("models", shown_trial(method), "model");
    const std::string& chosen = records_.at(shown_trial(method)).chosen;
    if (exists(model) && (chosen.empty() || chosen == seen_by(method, shown_candidate()).name()))
      models[method] = model;
  }
  return models;
}

Words Experiment::setting_names() const {
  Words names(settings_.size());
  std::ranges::transform(settings_, names.begin(), &Setting::name);
  return names;
}

Json Experiment::timings() const {
  std::map<std::string, double> totals;
  for (const auto& [name, record] : records_) {
    for (const auto& [stage, seconds] : record.seconds) totals[stage + "_seconds"] += seconds;
  }
  return totals.empty() ? Json::object() : Json(totals);
}

JobConfig Experiment::resolve(const Setting& setting, const Setting& candidate) const {
  Changes changes = setting.changes();
  std::ranges::copy(candidate.changes(), std::back_inserter(changes));
  return with_changes(config_, changes);
}

Words Experiment::methods_of(std::size_t s) const {
  return trials_.methods(resolve(settings_[s], candidates_.front()));
}

std::string Experiment::shown_trial(const std::string& method) const {
  return trial_name(method, &shown_setting() - settings_.data(), 0);
}

Setting Experiment::shown_candidate() const {
  Setting shown = candidates_.front();
  for (const std::string& method : trials_.methods(resolve(shown_setting(), shown))) {
    const auto record = records_.find(shown_trial(method));
    if (record == records_.end() || record->second.chosen.empty()) continue;
    shown = *std::ranges::find(candidates_, record->second.chosen,
                               [&](const Setting& other) { return seen_by(method, other).name(); });
  }
  return shown;
}

Setting Experiment::seen_by(const std::string& method, Setting setting) const {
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
std::string Experiment::trial_name(const std::string& method, std::size_t s, Index split) const {
  if (settings_.size() == 1) return fmt::format("{}-split{}", method, split + 1);
  const std::string seen = seen_by(method, settings_[s]).name();
  const auto first = std::ranges::find(
      settings_, seen, [&](const Setting& other) { return seen_by(method, other).name(); });
  return fmt::format("{}-setting{}-split{}", method, first - settings_.begin() + 1, split + 1);
}

void Experiment::recall(std::size_t s) {
  Index count = 0;
  for (const std::string& method : methods_of(s)) {
    for (Index split = 0; split < config_.splits; ++split) {
      const std::string name = trial_name(method, s, split);
      if (records_.contains(name)) continue;
      if (std::optional<Record> record = folder_.recall(name, resumer_->data())) {
        records_[name] = std::move(*record);
        ++count;
      }
    }
  }
  if (count > 0) run_.note("{}: {} trial(s) kept from the earlier run", settings_[s].name(), count);
}

// The settings of one split share work, such as the dictionary that supervised ones start from. So
// splits are dealt whole as long as they go round, and only the others setting by setting.
Index Experiment::rank_of(std::size_t s, Index split) const {
  const Index ranks = run_.ranks.count();
  const Index spare = config_.splits % ranks;
  const bool is_whole = split < config_.splits - spare;
  return (is_whole ? split : split + spare * static_cast<Index>(s)) % ranks;
}

void Experiment::run_setting(std::size_t s) {
  std::map<Index, Words> due;  // The methods of each split.
  for (const std::string& method : methods_of(s)) {
    for (Index split = 0; split < config_.splits; ++split) {
      const std::string name = trial_name(method, s, split);
      if (!records_.contains(name) && begun_.insert(name).second) due[split].push_back(method);
    }
  }
  for (const Setting& candidate : candidates_) {
    for (const auto& [split, methods] : due) {
      if (trials_.is_shared() || rank_of(s, split) == run_.ranks.own())
        run_methods(s, candidate, split, methods);
    }
  }
}

void Experiment::run_methods(std::size_t s, const Setting& candidate, Index split,
                             const Words& methods) {
  std::string context = fmt::format("split {}/{}", split + 1, config_.splits);
  if (!candidate.points.empty()) context = candidate.name() + ", " + context;
  if (settings_.size() > 1) context = settings_[s].name() + ", " + context;
  monitor_.set_context(context);

  const JobConfig config = resolve(settings_[s], candidate);
  const Run run = trials_.is_shared() ? run_ : run_.local();
  std::string line;
  for (const std::string& method : methods) {
    const std::string name = trial_name(method, s, split);
    const Setting seen = seen_by(method, candidate);
    if (records_.contains(name)) continue;
    Contest& contest = contests_[name];
    if (!contest.tried.insert(seen.name()).second) continue;

    Trial trial;
    resumer_->with_checkpoint(
        folder_.checkpoint(name, contest.tried.size()), config, run,
        [&](Checkpoint& checkpoint) { trial = trials_.run(config, method, split, checkpoint); });
    // Test scores stay out of sight until the choice is made.
    const Score& shown = seen.points.empty() ? trial.scores.at(0) : validation_score(trial);
    line += fmt::format("  {} {}{} {:.4f}", method, seen.points.empty() ? "" : "validation ",
                        shown.metric, shown.value);
    contest.enter(std::move(trial), seen);
    if (seen.name() == seen_by(method, candidates_.back()).name()) keep(name);
  }
  if (!line.empty()) run.note("{}:{}", context, line);
}

void Experiment::keep(const std::string& name) {
  const Contest contest = std::move(contests_.extract(name).mapped());
  const Record& record =
      records_[name] = {contest.best.scores, contest.best.curves, contest.seconds, contest.chosen};
  if (run_.leads() || !trials_.is_shared())
    folder_.store(name, resumer_->data(), record, contest.best.files);
}

void Experiment::share_records() {
  if (run_.ranks.count() == 1) return;
  Json own = Json::object();
  for (const auto& [name, record] : records_) {
    if (begun_.contains(name)) own[name] = record_to_json(record);
  }
  for (const std::string& text : run_.ranks.gather(dump(own))) {
    const Json theirs = Json::parse(text);
    for (const auto& entry : theirs.items())
      records_.try_emplace(entry.key(), record_from_json(entry.value()));
  }
}

}  // namespace taskdict
