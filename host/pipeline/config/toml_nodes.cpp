#include "pipeline/config/toml_nodes.hpp"

#include <fmt/format.h>

#include <sstream>

#include "core/error.hpp"
#include "pipeline/config/toml.hpp"
#include "pipeline/config/toml_text.hpp"

namespace taskdict {

void apply_node(const KeyTable& settings, const std::string& key, const toml::node& node) {
  if (node.is_boolean()) return settings.set(key, node.ref<bool>());
  if (node.is_integer()) return settings.set(key, node.ref<std::int64_t>());
  if (node.is_floating_point()) return settings.set(key, node.ref<double>());
  // Every text is a path or the name of a choice.
  if (node.is_string()) return settings.set(key, with_slashes(node.ref<std::string>()));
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
  throw input_error("{} takes a value such as {}, not this {}", key, example, kind.str());
}

void apply_text(const KeyTable& settings, const std::string& key, const std::string& text) {
  const bool is_list = std::holds_alternative<Words>(settings.get(key));
  if (std::holds_alternative<Counts>(settings.get(key)) && !text.starts_with('[')) {
    return apply_text(settings, key, "[" + text + "]");
  }
  require_shallow_toml(text);
  try {
    const toml::table parsed = toml::parse("value = " + text);
    if (parsed.size() == 1) return apply_node(settings, key, parsed.at("value"));
  } catch (const toml::parse_error&) {
    // TOML has no .5 or 5., which people type.
    char* end = nullptr;
    const double number = std::strtod(text.c_str(), &end);
    if (!text.empty() && *end == '\0') return settings.set(key, number);
  }
  // What a shell leaves of a value that is not TOML: a word, or [a,b] or a,b for a list.
  is_list ? settings.set(key, split_list(text)) : settings.set(key, with_slashes(text));
}

void Problems::check(const toml::node& node, const std::function<void()>& work) {
  try {
    work();
  } catch (const InputError& error) {
    by_line_.emplace(node.source().begin.line, error.what());
  }
}

void Problems::report(const Path& path) const {
  Words lines;
  for (const auto& [line, problem] : by_line_) {
    lines.push_back(fmt::format("{}:{}: {}", path.string(), line, problem));
  }
  if (!lines.empty()) throw input_error("{}", fmt::join(lines, "\n"));
}

}  // namespace taskdict
