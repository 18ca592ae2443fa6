#include "pipeline/config/toml.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "core/error.hpp"
#include "pipeline/config/design_toml.hpp"
#include "pipeline/config/toml_nodes.hpp"

namespace taskdict {
namespace {

bool is_section(const KeyTable& settings, const std::string& name) {
  return std::ranges::any_of(settings.keys(),
                             [&](const std::string& key) { return key.starts_with(name + "."); });
}

void apply_table(const KeyTable& settings, const std::string& prefix, const toml::table& table,
                 Problems& problems) {
  for (const auto& entry : table) {
    const std::string key = prefix + std::string(entry.first.str());
    const toml::node& node = entry.second;
    if ((key == base_key && node.is_string()) || is_design_key(key)) continue;
    const toml::table* inner = node.as_table();
    if (inner != nullptr && (!inner->empty() || is_section(settings, key))) {
      apply_table(settings, key + ".", *inner, problems);
      continue;
    }
    problems.check(node, [&] { apply_node(settings, key, node); });
  }
}

std::string without(std::string_view letters, std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(letters), text.size()));
  return std::string(text.substr(0, text.find_last_not_of(letters) + 1));
}

}  // namespace

std::string read_top_level_text(const Path& path, std::string_view key) {
  return parse_file(path)[key].value_or(std::string());
}

std::string with_slashes(std::string path) {
  std::ranges::replace(path, '\\', '/');
  return path;
}

Words split_list(const std::string& text) {
  Words words;
  std::istringstream stream(without("[] ", text));
  for (std::string word; std::getline(stream, word, ',');) words.push_back(without(" ", word));
  return words;
}

std::string assigned_key(const std::string& assignment) {
  return without(" ", assignment.substr(0, assignment.find('=')));
}

void apply_toml_file(const KeyTable& settings, const Path& path) {
  Problems problems;
  apply_table(settings, "", parse_file(path), problems);
  problems.report(path);
}

void apply_assignment(const KeyTable& settings, const std::string& assignment) {
  const std::size_t equals = assignment.find('=');
  with_error_context("--set " + assignment, [&] {
    if (equals == std::string::npos) throw input_error("expected KEY=VALUE");
    apply_text(settings, assigned_key(assignment), without(" ", assignment.substr(equals + 1)));
  });
}

std::string to_toml(const KeyTable& settings) {
  // TOML opens each section once, wherever its keys were bound.
  Words sections = {""};
  std::map<std::string, std::string> lines;
  for (const std::string& key : settings.keys()) {
    const std::size_t dot = key.rfind('.');
    const std::string section = dot == std::string::npos ? "" : key.substr(0, dot);
    if (std::ranges::count(sections, section) == 0) sections.push_back(section);
    lines[section] += fmt::format("{} = {}\n", key.substr(dot + 1), to_text(settings.get(key)));
  }
  std::string text;
  for (const std::string& section : sections) {
    text += (section.empty() ? "" : fmt::format("\n[{}]\n", section)) + lines[section];
  }
  return text;
}

}  // namespace taskdict
