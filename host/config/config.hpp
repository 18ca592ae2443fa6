#pragma once

#include <span>

#include "attributes/options.hpp"
#include "config/design.hpp"
#include "config/feature_protocol.hpp"
#include "config/shape_protocol.hpp"
#include "models/stored_model.hpp"

namespace taskdict {

constexpr Index most_splits = 10'000;

/// The task decides which keys exist, and so which half is in use.
struct Config {
  Task task = Task::shapes;
  Index seed = 0;
  Index splits = 5;
  Design design;
  ShapeOptions shapes;
  ShapeProtocol shape_protocol;
  AttributeOptions attributes;
  FeatureProtocol feature_protocol;
};

Settings bind_keys(Config& config);

/// The defaults; then, unless `name` is empty, the file's `base` and the file; then each KEY=VALUE.
/// `find_config` finds both. The design is that of the file alone.
Config load_config(const Path& name, std::span<const std::string> assignments);

/// The config of one setting. Throws InputError if its keys do not go together.
Config with_changes(Config config, const Changes& changes);

/// Every key, as a file that `load_config` reads back to the same config.
std::string to_toml(Config config);

}  // namespace taskdict
