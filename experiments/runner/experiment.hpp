#pragma once

#include <set>

#include "pipeline/resuming.hpp"
#include "runner/result_folder.hpp"

namespace taskdict {

/// Puts the setting and the split before each stage, and passes on each message once, since every
/// trial would repeat it.
class ExperimentMonitor final : public Monitor {
 public:
  explicit ExperimentMonitor(Monitor& outer) : outer_(outer) {}

  void set_context(std::string context) { context_ = std::move(context); }

  void begin(std::string_view stage, Index steps) override {
    outer_.begin(fmt::format("{}{}{}", context_, context_.empty() ? "" : ", ", stage), steps);
  }
  void advance(std::string_view state) override { outer_.advance(state); }
  void note(std::string_view line) override {
    if (said_.emplace(line).second) outer_.note(line);
  }
  void warn(std::string_view warning) override {
    if (said_.emplace(warning).second) outer_.warn(warning);
  }

 private:
  Monitor& outer_;
  std::string context_;
  std::set<std::string> said_;
};

/// Every method in every setting on every split. Several ranks each run whole trials, and store
/// them in one folder.
class Experiment {
 public:
  Experiment(const JobConfig& config, Trials& trials, ResultFolder& folder,
             ExperimentMonitor& monitor, const Run& run);

  /// Tries every config on the data, before the long work. Returns the splits of each setting.
  std::vector<Json> plan();
  /// All ranks get all the findings.
  std::vector<Finding> run();

  /// The first variant with the last value of each axis, which stands for the experiment in
  /// pictures.
  const Setting& shown_setting() const;
  /// With the candidate that its last method to make a choice took in the first split, if any has
  /// yet.
  JobConfig shown_config() const { return resolve(shown_setting(), shown_candidate()); }
  /// Those that were trained with the shown config.
  std::map<std::string, Path> shown_models() const;

  Words setting_names() const;
  /// Added up over the trials, whichever rank ran them.
  Json timings() const;

 private:
  /// The candidates for one method on one split. Of equals, the first wins.
  struct Contest {
    std::set<std::string> tried;
    Trial best;
    std::string chosen;
    std::map<std::string, double> seconds;

    void enter(Trial trial, const Setting& candidate);
  };

  JobConfig resolve(const Setting& setting, const Setting& candidate) const;
  Words methods_of(std::size_t s) const;
  std::string shown_trial(const std::string& method) const;
  Setting shown_candidate() const;
  Setting seen_by(const std::string& method, Setting setting) const;
  std::string trial_name(const std::string& method, std::size_t s, Index split) const;

  void recall(std::size_t s);
  Index rank_of(std::size_t s, Index split) const;
  void run_setting(std::size_t s);
  void run_methods(std::size_t s, const Setting& candidate, Index split, const Words& methods);
  void keep(const std::string& name);
  void share_records();

  const JobConfig& config_;
  const std::vector<Setting> settings_;
  const std::vector<Setting> candidates_;
  Trials& trials_;
  ResultFolder& folder_;
  ExperimentMonitor& monitor_;
  Run run_;
  std::optional<Resumer> resumer_;
  std::set<std::string> begun_;  // The trials of this run so far, on any rank.
  std::map<std::string, Contest> contests_;
  std::map<std::string, Record> records_;
};

}  // namespace taskdict
