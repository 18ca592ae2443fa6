#include "api/configs.hpp"

#include "api/call.hpp"
#include "core/installation.hpp"

namespace taskdict::v1 {
namespace {

bool starts_with_any(const std::string& key, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts,
                             [&](std::string_view start) { return key.starts_with(start); });
}

Path usual_config(Task task) {
  const Path folder = installed_configs();
  if (folder.empty()) refuse("the installed configs are missing from share/taskdict/configs");
  return folder / (name_of(task, task_names()) + ".toml");
}

JobConfig loaded(const Path& base, const Settings& settings, Task task) {
  const JobConfig config = load_config(base, {});
  if (config.task != task) {
    refuse("{}: is a config for {}, not for {}", base.string(), name_of(config.task, task_names()),
           name_of(task, task_names()));
  }
  if (settings.contains("task")) refuse("task cannot be set: the model's class decides it");
  return with_changes(config, {settings.begin(), settings.end()});
}

}  // namespace

JobConfig resolved(const Config& config, Task task) {
  for (const auto& [key, value] : config.settings) {
    if (starts_with_any(key, {"data.", "split.", "run.", "retrieval.", "robustness.", "shapedna."}))
      refuse("{} has no effect here: only the program reads it", key);
  }
  return loaded(config.base.empty() ? usual_config(task) : config.base, config.settings, task);
}

JobConfig resolved_for_coder(const Config& config) {
  JobConfig all = loaded(config.base, config.settings, Task::shapes);
  for (const auto& [key, value] : config.settings) {
    if (!starts_with_any(key, {"coding.", "dictionary.atoms", "dictionary.samples",
                               "dictionary.iterations", "seed"})) {
      refuse("{} has no effect on a sparse coder", key);
    }
  }
  ShapeOptions own;
  own.coding = all.shapes.coding;
  own.dictionary = all.shapes.dictionary;
  own.dictionary.method = ShapeMethod::unsupervised;
  own.normalise_files = false;
  all.shapes = own;
  return all;
}

}  // namespace taskdict::v1
