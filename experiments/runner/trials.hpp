// What `run` asks of a task. Sweeps, choices on validation data, resuming, tables and plots are
// written once against it.
#pragma once

#include <functional>
#include <map>
#include <nlohmann/json.hpp>

#include "pipeline/config/config.hpp"
#include "pipeline/files.hpp"
#include "protocols/score.hpp"
#include "report/document.hpp"

namespace taskdict {

using Json = nlohmann::ordered_json;

/// File names need not be UTF-8, which JSON must be.
inline std::string dump(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

inline void to_json(Json& json, const SkippedFile& skipped) {
  json = {{"file", skipped.file}, {"error", skipped.error}};
}

/// The files of an experiment.
struct ExperimentFiles {
  std::string config;  ///< As the user named it.
  std::string data;
  ReadOptions reading;
  Output out;  ///< An empty path asks for a new folder under runs/.
};

/// One method, with one config, on one split.
struct Trial {
  /// Curves of one title share a plot, and are averaged over the splits point by point.
  struct Curve {
    std::string title;
    std::string x_label;
    std::string y_label;
    std::vector<double> x;
    std::vector<double> y;
  };
  /// It is stored as KIND/METHOD-splitN.EXTENSION. A model has the kind "models".
  struct File {
    std::string kind;
    std::string extension;
    std::function<void(const Path&)> write;
  };

  std::vector<Score> scores;
  std::vector<Curve> curves;
  std::vector<File> files;
  std::map<std::string, double> seconds;  ///< By stage, such as "train". They are added up.
};

/// The config differs from call to call in whichever keys an experiment varies. All the trials of
/// one config are run in a row: split by split, and in each the methods in order. Several ranks
/// all plan every config, and each runs some of the splits, unless the trials are shared.
class Trials {
 public:
  Trials() = default;
  Trials(const Trials&) = delete;
  Trials& operator=(const Trials&) = delete;
  virtual ~Trials() = default;

  /// The list of splits.json. It is asked of every config before the long work, and throws
  /// InputError if the data cannot serve this one.
  virtual Json plan(const JobConfig& config) = 0;
  /// A `Fingerprint` of all the data that `plan` has read, by which a resumed run knows them.
  virtual std::uint64_t fingerprint() const = 0;

  virtual Words methods(const JobConfig& config) const = 0;
  /// False if the key cannot change the method's results, so that a sweep of it runs them once.
  virtual bool uses(const std::string& method, const std::string& key) const = 0;
  /// Whether each rank holds only a share of the data. All then call `run` and `illustrate`
  /// together, and rank 0's answers count.
  virtual bool is_shared() const { return false; }
  /// The checkpoint is this call's own, and serves one training.
  virtual Trial run(const JobConfig& config, const std::string& method, Index split,
                    Checkpoint& checkpoint) = 0;

  /// For the console and the report: the data, how they are split, and what was left out.
  virtual std::string summary(const JobConfig& config) = 0;
  /// Further entries of metrics.json.
  virtual Json details() const = 0;
  /// Pictures and examples from the first split, whose model files are given by method.
  virtual std::vector<report::Section> illustrate(const JobConfig& config,
                                                  const std::map<std::string, Path>& models) = 0;
};

std::unique_ptr<Trials> shape_trials(const ExperimentFiles& files, const Run& run);
std::unique_ptr<Trials> attribute_trials(const ExperimentFiles& files, const Run& run);
std::unique_ptr<Trials> classifier_trials(const ExperimentFiles& files, const Run& run);

struct ExperimentResult {
  Json metrics;      ///< As in metrics.json. Only rank 0 gets them.
  std::string text;  ///< The table of scores, and where the report is.
};

using TrialsFactory = std::function<std::unique_ptr<Trials>(const ExperimentFiles&, const Run&)>;

/// The whole of `run`. `open` is called once the output folder has been checked; by default it is
/// that of the config's task.
ExperimentResult run_experiment(const ExperimentFiles& files, const JobConfig& config,
                                const Run& caller, TrialsFactory open = {});

}  // namespace taskdict
