#pragma once

#include <span>

#include "core/bytes.hpp"
#include "settings/settings.hpp"
#include "shapes/options.hpp"

namespace taskdict {

enum class Task { shapes };

/// How `run` splits a collection and what it compares.
struct ProtocolOptions {
  std::vector<ShapeMethod> methods = {ShapeMethod::vq, ShapeMethod::unsupervised,
                                      ShapeMethod::supervised};
  Index splits = 5;
  Index train_per_class = 4;
};

struct Config {
  Task task = Task::shapes;
  Index seed = 0;
  std::string labels;  ///< A label file, relative to the data folder; empty finds one.
  ShapeOptions shapes;
  ProtocolOptions protocol;
};

Settings bind_keys(Config& config);

/// The defaults, then the TOML file unless its path is empty, then each KEY=VALUE.
Config load_config(const Path& path, std::span<const std::string> assignments);

/// Every key, as a file that `load_config` reads back to the same config.
std::string to_toml(Config config);

}  // namespace taskdict
