#include "pipeline/config/toml_file.hpp"

#include "core/error.hpp"
#include "io/text.hpp"
#include "pipeline/config/toml_text.hpp"

namespace taskdict {
namespace {

void require_small_config(std::size_t size, const Path& path) {
  constexpr std::size_t most_bytes = 1 << 20;
  if (size > most_bytes) {
    throw input_error("{}: is larger than the limit of 1 MiB for a config", path.string());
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
  if (text.starts_with(';') || text.starts_with("//") ||
      (equals == text.npos && text.find_first_of("[]\"',") == text.npos)) {
    advice = "; write key = value, and start a title or a comment with #";
  } else if (value.find(';') != value.npos) {
    advice = "; no semicolon ends a line, and commas separate the items of a list";
  } else if (word == "true" || word == "false") {
    advice = value.starts_with(word) ? "" : "; write true and false in lower case";
  } else if (!word.empty() && word[0] >= 'a' && word[0] <= 'z') {
    advice = "; put text in quotes";
  }
  return fmt::format(", in {}{}", excerpt(text), advice);
}

}  // namespace

toml::table parse_file(const Path& path) {
  std::error_code no_size;
  if (const auto size = file_size(path, no_size); !no_size) require_small_config(size, path);
  std::string bytes = read_bytes(path);
  require_small_config(bytes.size(), path);
  const std::string text = respelt_as_toml(decode_text(std::move(bytes), path), path);
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    const std::size_t line = error.source().begin.line;
    throw input_error("{}:{}: {}{}", path.string(), line, error.description(),
                      advice_on_line(text, line));
  }
}

}  // namespace taskdict
