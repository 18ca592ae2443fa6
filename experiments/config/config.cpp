#include "config/config.hpp"

#include "config/toml.hpp"
#include "shapes/keys.hpp"

namespace taskdict {

Settings bind_keys(Config& config) {
  Settings settings;
  settings.bind("task", config.task, {{"shapes", Task::shapes}});
  settings.bind("seed", config.seed, 0, (Index{1} << 53) - 1);
  settings.bind("data.labels", config.labels);
  bind_keys(settings, config.shapes);
  settings.bind("split.count", config.protocol.splits, 1, 10'000);
  settings.bind("split.train_per_class", config.protocol.train_per_class, 1);
  settings.bind("run.methods", config.protocol.methods, shape_method_names());
  return settings;
}

Config load_config(const Path& path, std::span<const std::string> assignments) {
  Config config;
  const Settings settings = bind_keys(config);
  if (!path.empty()) apply_toml_file(settings, path);
  for (const std::string& assignment : assignments) apply_assignment(settings, assignment);
  check_together(config.shapes);
  return config;
}

std::string to_toml(Config config) {
  return to_toml(bind_keys(config));
}

}  // namespace taskdict
