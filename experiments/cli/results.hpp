#pragma once

#include "cli/commands.hpp"

namespace taskdict {

/// The scores of an experiment, split by split.
class Results {
 public:
  /// The next split's value.
  void add(const std::string& method, const std::string& setting, const std::string& metric,
           double value);

  /// The list `results` of metrics.json.
  Json to_json() const;
  /// Means and standard deviations: a row for each method and setting, and a column for each
  /// metric.
  std::string to_table() const;

 private:
  struct Series {
    std::string method;
    std::string setting;
    std::string metric;
    std::vector<double> values;

    std::string row_name() const { return setting == "default" ? method : method + ", " + setting; }
    double mean() const;
    std::string summary() const;
  };

  std::vector<Series> series_;
};

}  // namespace taskdict
