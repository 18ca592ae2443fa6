#include "pipeline/config/config.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/installation.hpp"
#include "core/key_table.hpp"
#include "io/text.hpp"
#include "learn/attributes/keys.hpp"
#include "learn/shapes/keys.hpp"
#include "pipeline/config/design.hpp"
#include "pipeline/config/toml.hpp"
#include "pipeline/files.hpp"

namespace taskdict {
namespace {

constexpr const char* config_extension = ".toml";

Words config_names(const Path& folder) {
  Words names;
  std::error_code absent;
  for (const Path& file : std::filesystem::recursive_directory_iterator(folder, absent)) {
    if (file.extension() == config_extension)
      names.push_back(file.lexically_relative(folder).replace_extension());
  }
  std::ranges::sort(names);
  return names;
}

Words nearest_names(const Path& name, Words names) {
  constexpr std::size_t most = 3;
  // With dots for slashes, `nearest_word` also compares the last parts alone.
  const auto dotted = [](std::string path) {
    std::ranges::replace(path, '/', '.');
    return path;
  };
  const std::string wanted = dotted(Path(name).replace_extension());
  Words keys(names.size());
  std::ranges::transform(names, keys.begin(), dotted);
  Words nearest;
  while (nearest.size() < most && !keys.empty()) {
    const auto place = std::ranges::find(keys, nearest_word(wanted, keys)) - keys.begin();
    nearest.push_back(names[place]);
    names.erase(names.begin() + place);
    keys.erase(keys.begin() + place);
  }
  return nearest;
}

constexpr std::size_t most_bases = 16;

// The file, after the files that it builds on.
std::vector<Path> with_bases(const Path& path) {
  std::vector<Path> files;
  for (Path file = path; !file.empty();) {
    if (files.size() == most_bases)
      throw input_error(
          "{}: its base leads in a circle, or through more than the limit of {} files",
          path.string(), most_bases);
    files.insert(files.begin(), file);
    const std::string base = read_top_level_text(file, base_key);
    file = base.empty() ? Path() : with_error_context(file, [&] {
      return find_config(with_slashes(base), file.parent_path());
    });
  }
  return files;
}

Task find_task(std::span<const Path> files, std::span<const std::string> assignments) {
  Task task = Task::shapes;
  KeyTable settings;
  settings.bind("task", task, task_names());
  for (const Path& file : files) {
    const std::string name = read_top_level_text(file, "task");
    if (!name.empty()) with_error_context(file, [&] { settings.set("task", name); });
  }
  for (const std::string& assignment : assignments) {
    if (assigned_key(assignment) == "task") apply_assignment(settings, assignment);
  }
  return task;
}

}  // namespace

Path find_config(const Path& name, const Path& folder) {
  Path file = folder / name;
  std::error_code error;
  const bool is_missing = status(file, error).type() == std::filesystem::file_type::not_found;
  // The data may well be in a folder that is called "shapes".
  if (!is_missing && !is_directory(file, error)) return file;

  const Path installed = installed_configs();
  const Words names = config_names(installed);
  if (std::ranges::count(names, name.string()) > 0) return (installed / name) += config_extension;
  if (!is_missing || names.empty()) return file;  // Reading it gives the reason.
  throw input_error("{}: no such file or installed config; the nearest installed ones are {}",
                    file.string(), comma_list(nearest_names(name, names)));
}

KeyTable bind_keys(JobConfig& config) {
  KeyTable settings;
  settings.bind("task", config.task, task_names());
  settings.bind("seed", config.seed, 0, (Index{1} << 53) - 1);
  if (config.task == Task::shapes) {
    bind_shape_keys(settings, config);
  } else if (config.task == Task::attributes) {
    bind_attribute_keys(settings, config);
  } else if (config.task == Task::classifier) {
    bind_classifier_keys(settings, config);
  } else {
    settings.bind("data.features", config.feature_protocol.files.features);
    bind_keys(settings, config.dictionary);
  }
  return settings;
}

JobConfig load_config(const Path& name, std::span<const std::string> assignments,
                      const StoredModel::Values& earlier) {
  const Path path = name.empty() ? name : find_config(name);
  const std::vector<Path> files = with_bases(path);
  JobConfig config;
  config.task = find_task(files, assignments);
  const KeyTable settings = bind_keys(config);
  config.files = files;
  if (!earlier.empty()) StoredModel{config.task, earlier, {}, {}}.restore(settings);
  for (const Path& file : files) {
    if (earlier.empty() || !is_within(file, installed_configs())) apply_toml_file(settings, file);
  }

  JobConfig scratch = config;
  const KeyTable scratch_settings = bind_keys(scratch);
  if (!path.empty()) config.design = read_design(path, scratch_settings);
  for (const std::string& assignment : assignments) {
    if (!assign_to_design(config.design, assignment, scratch_settings))
      apply_assignment(settings, assignment);
  }
  return with_changes(config, {});
}

JobConfig load_stored_config(const Path& path) {
  JobConfig config;
  config.task = find_task({&path, 1}, {});
  const KeyTable settings = bind_keys(config);
  const Words keys = apply_toml_file(settings, path);
  with_error_context(path, [&] { migrate_missing_keys(settings, keys); });
  JobConfig scratch = config;
  config.design = read_design(path, bind_keys(scratch));
  return config;
}

JobConfig with_changes(JobConfig config, const Changes& changes) {
  const KeyTable settings = bind_keys(config);
  for (const auto& [key, value] : changes) settings.set(key, value);
  check_together(config.shapes);
  check_together(config.shape_protocol);
  check_together(config.attributes);
  return config;
}

std::string to_toml(JobConfig config) {
  const std::string& title = config.design.title;
  return (title.empty() ? "" : "title = " + to_text(title) + "\n") + to_toml(bind_keys(config)) +
         sections_to_toml(config.design);
}

std::string settings_text(JobConfig config, const std::function<bool(std::string_view)>& wanted) {
  const KeyTable settings = bind_keys(config);
  std::string text;
  for (const std::string& key : settings.keys()) {
    if (wanted(key)) text += fmt::format("{} = {}\n", key, to_text(settings.get(key)));
  }
  return text;
}

}  // namespace taskdict
