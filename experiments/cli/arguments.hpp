#pragma once

#include <optional>
#include <string>
#include <vector>

#include "backend/devices.hpp"
#include "core/key_table.hpp"
#include "search/retrieval.hpp"

namespace taskdict {

enum class Command {
  run,
  train,
  encode,
  predict,
  index,
  query,
  evaluate,
  describe,
  perturb,
  code,
  inspect,
  doctor,
  figures
};

/// The command line. Each command reads the fields that `parse_arguments` offers it.
struct Arguments {
  Command command = Command::doctor;

  std::string config;
  std::vector<std::string> assignments;  ///< KEY=VALUE, from --set and the flags that set a key.
  std::string data;
  std::string model;
  std::string input;
  std::vector<std::string> inputs;
  std::string labels;
  std::string names;
  std::string dictionary;
  std::string out;
  std::string cache;
  std::vector<std::string> transformations;  ///< None means all,
  std::vector<std::string> strengths;        ///< likewise.

  Metric metric = Metric::l1;
  std::optional<Metric> ranking;  ///< Of `query`, whose default depends on the index.
  Device device = Device::automatic;
  int threads = 0;
  Index identities = 12;
  Index poses = 10;
  Index matches = 10;
  Index rerank = 0;
  bool overwrite = false;
  bool resume = false;
  bool skip_bad = false;
  bool add = false;
  bool binary = false;
  bool packed = false;
  bool json = false;
};

/// The words of --metric.
const Names<Metric>& metric_names();

/// Empty after printing the help or the version. Throws InputError for bad usage.
std::optional<Arguments> parse_arguments(int argc, const char* const* argv);

}  // namespace taskdict
