#include "cli/completion.hpp"
#include <set>
#include <sstream>
#include "core/installation.hpp"
#include "pipeline/config/config.hpp"

namespace taskdict {
namespace {

/// Those of the config on the line; or, without one, of every task. Each comes bare and with its
/// value, so that the shell stops after the "=".
void add_keys(const std::string& config_name, std::set<std::string>& words) {
  std::vector<JobConfig> configs;
  try {
    if (!config_name.empty()) configs.push_back(load_config(config_name, {}));
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the command itself will say why.
  }
  if (configs.empty()) {
    for (const auto& [name, task] : task_names()) configs.emplace_back().task = task;
  }
  for (JobConfig& config : configs) {
    const KeyTable keys = bind_keys(config);
    for (const std::string& key : keys.keys()) {
      std::string value = to_text(keys.get(key));
      std::erase_if(value, [](char letter) {
        return std::string_view("\"[] ").find(letter) != std::string_view::npos;
      });
      words.insert({key + "=", key + "=" + (value.empty() ? "''" : value)});
    }
  }
}

void add_configs(std::set<std::string>& words) {
  std::error_code absent;
  for (const auto& file :
       std::filesystem::recursive_directory_iterator(installed_configs(), absent)) {
    if (file.path().extension() == ".toml")
      words.insert(file.path().lexically_relative(installed_configs()).replace_extension());
  }
}

/// The help shows an option's choices as {a,b}.
void add_choices(const CLI::Option& option, std::set<std::string>& words) {
  const std::string type = option.get_type_name();
  if (const std::size_t open = type.find('{'); open != type.npos) {
    for (const std::string& word :
         CLI::detail::split(type.substr(open + 1, type.find('}') - open - 1), ','))
      words.insert(word);
  }
}

}  // namespace

Words completions(const CLI::App& program, const std::string& line) {
  std::istringstream stream(line);
  Words typed(std::istream_iterator<std::string>(stream), {});
  if (line.ends_with(' ')) typed.emplace_back();
  if (typed.size() < 2 || typed.back().find('=') != std::string::npos) return {};
  const std::string& before = typed[typed.size() - 2];

  std::set<std::string> words;
  for (const CLI::App* command : program.get_subcommands({})) {
    if (typed.size() == 2) words.insert(command->get_name());
    if (typed.size() == 2 || command->get_name() != typed[1]) continue;
    const bool takes_config = typed[1] == "run" || typed[1] == "train";
    if (before == "--set") add_keys(takes_config ? typed[2] : "", words);
    if (!typed.back().empty() && (before == "--config" || (takes_config && typed.size() == 3)))
      add_configs(words);
    for (const CLI::Option* option : command->get_options()) {
      if (option->nonpositional() && typed.back().starts_with('-'))
        words.insert(option->get_name());
      if (option->get_name() == before) add_choices(*option, words);
    }
  }
  std::erase_if(words, [&](const std::string& word) { return !word.starts_with(typed.back()); });
  return {words.begin(), words.end()};
}

}  // namespace taskdict
