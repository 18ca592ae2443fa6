#include "config/toml.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "core/error.hpp"

namespace taskdict {
namespace {

using Problems = std::multimap<Index, std::string>;  // By line.

void apply_node(const Settings& settings, const std::string& key, const toml::node& node) {
  if (node.is_boolean()) return settings.set(key, node.ref<bool>());
  if (node.is_integer()) return settings.set(key, node.ref<std::int64_t>());
  if (node.is_floating_point()) return settings.set(key, node.ref<double>());
  if (node.is_string()) return settings.set(key, node.ref<std::string>());
  const toml::array* array = node.as_array();
  if (array != nullptr && (array->empty() || array->is_homogeneous<std::string>())) {
    Words words;
    for (const toml::node& word : *array) words.push_back(word.ref<std::string>());
    return settings.set(key, words);
  }
  if (array != nullptr && array->is_homogeneous<std::int64_t>()) {
    Counts counts;
    for (const toml::node& count : *array) counts.push_back(count.ref<std::int64_t>());
    return settings.set(key, counts);
  }
  // No key takes a value of any other kind. An unknown key is still the likelier mistake.
  const std::string example = to_text(settings.get(key));
  std::ostringstream kind;
  kind << node.type();
  throw InputError("{} takes a value such as {}, not this {}", key, example, kind.str());
}

bool is_section(const Settings& settings, const std::string& name) {
  return std::ranges::any_of(settings.keys(),
                             [&](const std::string& key) { return key.starts_with(name + "."); });
}

void apply_table(const Settings& settings, const std::string& prefix, const toml::table& table,
                 Problems& problems) {
  for (const auto& [name, node] : table) {
    const std::string key = prefix + std::string(name.str());
    if (key == base_key && node.is_string()) continue;
    const toml::table* inner = node.as_table();
    if (inner != nullptr && (!inner->empty() || is_section(settings, key))) {
      apply_table(settings, key + ".", *inner, problems);
      continue;
    }
    try {
      apply_node(settings, key, node);
    } catch (const InputError& error) {
      problems.emplace(node.source().begin.line, error.what());
    }
  }
}

std::string without(std::string_view letters, std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(letters), text.size()));
  return std::string(text.substr(0, text.find_last_not_of(letters) + 1));
}

// What a shell leaves of a value that is not TOML: a word, or [a,b] or a,b for a list.
Value bare_value(const std::string& text, bool is_list) {
  if (!is_list) return text;
  Words words;
  std::istringstream stream(without("[]", text));
  for (std::string word; std::getline(stream, word, ',');) words.push_back(without(" ", word));
  return words;
}

void assign(const Settings& settings, const std::string& key, const std::string& text) {
  const bool is_list = std::holds_alternative<Words>(settings.get(key));
  if (std::holds_alternative<Counts>(settings.get(key)) && !text.starts_with('[')) {
    return assign(settings, key, "[" + text + "]");
  }
  try {
    const toml::table parsed = toml::parse("value = " + text);
    if (parsed.size() == 1) return apply_node(settings, key, parsed.at("value"));
  } catch (const toml::parse_error&) {
    // TOML has no .5 or 5., which people type.
    char* end = nullptr;
    const double number = std::strtod(text.c_str(), &end);
    if (!text.empty() && *end == '\0') return settings.set(key, number);
  }
  settings.set(key, bare_value(text, is_list));
}

toml::table parse_file(const Path& path) {
  try {
    return toml::parse(read_bytes(path));
  } catch (const toml::parse_error& error) {
    throw InputError("{}:{}: {}", path.string(), error.source().begin.line, error.description());
  }
}

}  // namespace

std::string read_top_level_text(const Path& path, std::string_view key) {
  return parse_file(path)[key].value_or(std::string());
}

std::string assigned_key(const std::string& assignment) {
  return without(" ", assignment.substr(0, assignment.find('=')));
}

void apply_toml_file(const Settings& settings, const Path& path) {
  Problems problems;
  apply_table(settings, "", parse_file(path), problems);
  Words lines;
  for (const auto& [line, problem] : problems) {
    lines.push_back(fmt::format("{}:{}: {}", path.string(), line, problem));
  }
  if (!lines.empty()) throw InputError("{}", fmt::join(lines, "\n"));
}

void apply_assignment(const Settings& settings, const std::string& assignment) {
  const std::size_t equals = assignment.find('=');
  naming("--set " + assignment, [&] {
    if (equals == std::string::npos) throw InputError("expected KEY=VALUE");
    assign(settings, assigned_key(assignment), without(" ", assignment.substr(equals + 1)));
  });
}

std::string to_toml(const Settings& settings) {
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
