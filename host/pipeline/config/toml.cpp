#include "pipeline/config/toml.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "core/error.hpp"
#include "io/text.hpp"
#include "pipeline/config/design.hpp"
#include "pipeline/config/toml_nodes.hpp"

namespace taskdict {
namespace {

void require_small_config(std::size_t size, const Path& path) {
  constexpr std::size_t most_bytes = 1 << 20;
  if (size > most_bytes) {
    throw input_error("{}: is larger than the limit of 1 MiB for a config", path.string());
  }
}

/// The position just after the TOML string that starts at `start`.
std::size_t end_of_string(std::string_view text, std::size_t start) {
  const char mark = text[start];
  const std::string quote(text.substr(start, 3) == std::string(3, mark) ? 3 : 1, mark);
  std::size_t at = start + quote.size();
  while (at < text.size() && !text.substr(at).starts_with(quote)) {
    at += text[at] == '\\' && mark == '"' ? 2 : 1;
  }
  return std::min(text.find_first_not_of(mark, at), text.size());
}

/// toml++ bounds only brackets, and a long dotted key would overflow its stack. Errors start with
/// `name` and the line, unless `name` is empty.
void require_shallow_toml(std::string_view text, const std::string& name) {
  constexpr int most_nesting = 32;
  int brackets = 0;
  int dots = 0;
  for (std::size_t at = 0; at < text.size();) {
    const char letter = text[at];
    if (letter == '[' || letter == '{') ++brackets;
    if ((letter == ']' || letter == '}') && brackets > 0) --brackets;
    if (letter == '.') ++dots;
    if (letter == ',' || letter == '=' || letter == '\n') dots = 0;
    if (std::max(brackets, dots) > most_nesting) {
      const auto line = std::ranges::count(text.substr(0, at), '\n') + 1;
      throw input_error("{}nests deeper than the limit of {}",
                        name.empty() ? "" : fmt::format("{}:{}: ", name, line), most_nesting);
    }
    const bool is_quote = letter == '"' || letter == '\'';
    at = is_quote ? end_of_string(text, at) : letter == '#' ? text.find('\n', at) : at + 1;
  }
}

/// The end of the message for a line that is not TOML: the line, and the likely cause.
std::string advice_on_line(std::string_view text, std::size_t line) {
  for (; line > 1 && !text.empty(); --line) {
    text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
  }
  text = trim(text.substr(0, text.find('\n')));
  if (text.empty()) return "";
  const std::size_t equals = text.find('=');
  const std::string_view value = equals == text.npos ? "" : trim(text.substr(equals + 1));
  const std::string word = lower_case(value.substr(0, value.find_first_of(" \t#")));
  std::string_view advice;
  const auto has = [&](std::string_view part) { return text.find(part) != text.npos; };
  if (has("“") || has("”") || has("‘") || has("\u00A0")) {
    advice = "; use straight quotes and plain spaces";
  } else if (has("\\")) {
    advice = "; write a path with /, or in single quotes";
  } else if (word.find_first_of("+-0123456789") == 0 && word.find(',') != word.npos) {
    advice = "; write a number with a decimal point and no commas, and a list in [ ]";
  } else if (text.starts_with(';') || text.starts_with("//") ||
             (equals == text.npos && text.find_first_of("[]\"',") == text.npos)) {
    advice = "; write key = value, and start a title or a comment with #";
  } else if (value.find(';') != value.npos) {
    advice = "; no semicolon ends a line, and commas separate the items of a list";
  } else if (word == "true" || word == "false") {
    advice = value.starts_with(word) ? "" : "; write true and false in lower case";
  } else if (!word.empty() && word[0] >= 'a' && word[0] <= 'z') {
    advice = "; put text in quotes";
  }
  constexpr std::size_t longest = 200;
  const auto is_control = [](unsigned char byte) { return byte < ' ' && byte != '\t'; };
  const bool is_shown = text.size() <= longest && std::ranges::none_of(text, is_control);
  return fmt::format(", in {}{}", is_shown ? fmt::format("'{}'", text) : excerpt(text), advice);
}

bool is_section(const KeyTable& settings, const std::string& name) {
  return std::ranges::any_of(settings.keys(),
                             [&](const std::string& key) { return key.starts_with(name + "."); });
}

void apply_table(const KeyTable& settings, const std::string& prefix, const toml::table& table,
                 Problems& problems, Words& keys) {
  for (const auto& entry : table) {
    const std::string key = prefix + std::string(entry.first.str());
    const toml::node& node = entry.second;
    if ((key == base_key && node.is_string()) || is_design_key(key)) continue;
    const toml::table* inner = node.as_table();
    if (inner != nullptr && (!inner->empty() || is_section(settings, key))) {
      apply_table(settings, key + ".", *inner, problems, keys);
      continue;
    }
    problems.check(node, [&] { apply_node(settings, key, node); });
    keys.push_back(key);
  }
}

std::string without(std::string_view letters, std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(letters), text.size()));
  return std::string(text.substr(0, text.find_last_not_of(letters) + 1));
}

}  // namespace

toml::table parse_file(const Path& path) {
  std::error_code no_size;
  if (const auto size = file_size(path, no_size); !no_size) require_small_config(size, path);
  std::string bytes = read_bytes(path);
  require_small_config(bytes.size(), path);
  const std::string text = decode_text(std::move(bytes), path, "save it as UTF-8");
  require_shallow_toml(text, path);
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    const std::size_t line = error.source().begin.line;
    throw input_error("{}:{}: {}{}", path.string(), line, error.description(),
                      advice_on_line(text, line));
  }
}

void apply_node(const KeyTable& settings, const std::string& key, const toml::node& node) {
  if (node.is_boolean()) return settings.set(key, node.ref<bool>());
  if (node.is_integer()) return settings.set(key, node.ref<std::int64_t>());
  if (node.is_floating_point()) return settings.set(key, node.ref<double>());
  if (node.is_string()) {
    // Every text is a path or the name of a choice, and TOML reads "data\new" with a line end.
    const std::string& text = node.ref<std::string>();
    if (text.find_first_of("\b\t\n\f\r") == text.npos) return settings.set(key, with_slashes(text));
    throw input_error("{} has a tab or a line end, in {}; write a path with /, or in single quotes",
                      key, excerpt(text));
  }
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
  // Only an inline table has keys, and a path may have any number of dots.
  if (text.find('{') != text.npos && text.find('=') != text.npos) require_shallow_toml(text, "");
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

Words apply_toml_file(const KeyTable& settings, const Path& path) {
  Problems problems;
  Words keys;
  apply_table(settings, "", parse_file(path), problems, keys);
  problems.report(path);
  return keys;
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
