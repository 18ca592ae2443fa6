// The command `run`: splits, training, baselines, scores and a report.
#pragma once

#include "taskdict/model.hpp"

namespace taskdict::v1 {

/// One measure of one method, on data that it did not train on.
struct ResultRow {
  std::string method;
  std::string setting;  ///< "default", or the values of a sweep and the part that was scored.
  std::string metric;
  std::vector<double> values;  ///< One for each split.
};

struct Results {
  std::filesystem::path folder;  ///< Holds report.html, metrics.json and the models.
  std::vector<ResultRow> rows;
  std::string text;  ///< What the program prints.
};

struct ResultOptions {
  std::filesystem::path folder = {};  ///< Empty for a new one under runs/.
  bool overwrite = false;
  bool resume = false;
  bool skip_bad = false;
};

/// The config needs a `base`, and its settings may be of any keys.
TASKDICT_API Results run_experiment(const Config& config, const std::filesystem::path& data,
                                    const ResultOptions& options = {}, const Context& context = {});

}  // namespace taskdict::v1
