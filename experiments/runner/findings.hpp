#pragma once

#include "runner/trials.hpp"

namespace taskdict {

/// What is kept of a trial.
struct Record {
  std::vector<Score> scores;
  std::vector<Trial::Curve> curves;
  std::map<std::string, double> seconds;
  std::string chosen;  ///< The values that validation chose, if there was a choice.
};

/// Raise it with any change of layout or meaning, and keep reading the earlier ones.
inline constexpr int record_format_version = 1;

Json record_to_json(const Record& record);
/// Throws Json::exception if it is damaged.
Record record_from_json(const Json& json);

/// One measure over the splits.
struct Series {
  std::string part;
  std::string metric;
  std::vector<double> values;

  double mean() const;
  /// The standard deviation; −1 for a single value.
  double spread() const;
};

/// One method in one setting.
struct Finding {
  std::string method;
  Setting setting;
  /// What the method sees of the setting. Findings that agree in this share their trials.
  Setting seen;
  std::vector<Record> splits;

  std::vector<Series> series() const;
};

/// False for counts and errors, which are not shown in percent.
inline bool is_fraction(const std::string& metric) {
  return metric != "atoms" && metric != "rmse";
}

inline bool is_better(const std::string& metric, double value, double other) {
  return metric == "rmse" ? value < other : value > other;
}

/// The list `results` of metrics.json.
Json results_to_json(std::span<const Finding> findings);

/// For the console: a row for each method, setting and part, and a column for each metric.
std::string results_to_text(std::span<const Finding> findings);

/// The position of `name`, which is appended if it is new.
Index position_in(Words& names, const std::string& name);

}  // namespace taskdict
