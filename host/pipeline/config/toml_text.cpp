#include "pipeline/config/toml_text.hpp"

#include <algorithm>
#include <array>

#include "contract/matrix_view.hpp"
#include "core/error.hpp"

namespace taskdict {
namespace {

constexpr int most_nesting = 32;
constexpr std::string_view decimal_digits = "0123456789";

/// Whether its backslashes are those of a path: no setting holds a tab or a line end, so those of
/// "data\train" and "data\new" are no escapes. Nor is the one of "data\users".
bool is_windows_path(std::string_view text) {
  for (std::size_t at = text.find('\\'); at != text.npos; at = text.find('\\', at + 2)) {
    const std::string_view escape = text.substr(at + 1);
    if (escape.starts_with('\\') || escape.starts_with('"')) continue;
    const std::size_t length = escape.starts_with('u') ? 4 : escape.starts_with('U') ? 8 : 0;
    const std::size_t end = escape.find_first_not_of("0123456789abcdefABCDEF", 1);
    if (length == 0 || std::min(end, escape.size()) <= length) return true;
  }
  return false;
}

std::string as_toml_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') quoted += '\\';
    quoted += letter;
  }
  return quoted + '"';
}

/// The length of the digits,digits at the start of `text`, or 0.
std::size_t comma_number_length(std::string_view text) {
  const std::size_t comma = text.find_first_not_of(decimal_digits);
  if (comma == 0 || comma == text.npos || text[comma] != ',') return 0;
  const std::size_t end = std::min(text.find_first_not_of(decimal_digits, comma + 1), text.size());
  return end > comma + 1 ? end : 0;
}

/// Copies TOML piece by piece. Its errors name no place; `line()` tells it.
class Respeller {
 public:
  explicit Respeller(std::string_view text) : rest_(text) {}

  Index line() const { return std::ranges::count(toml_, '\n') + 1; }

  std::string run() {
    while (!rest_.empty()) {
      if (rest_.starts_with('#')) {
        copy(rest_.find('\n'));
      } else if (rest_.starts_with("\u00A0")) {
        replace(std::string_view("\u00A0").size(), " ");
      } else if (!copy_string() && !copy_comma_number()) {
        track_nesting();
        copy(1);
      }
    }
    return toml_;
  }

 private:
  void replace(std::size_t length, std::string_view text) {
    toml_ += text;
    rest_.remove_prefix(std::min(length, rest_.size()));
  }
  void copy(std::size_t length) { replace(length, rest_.substr(0, length)); }

  /// Where `quote` next stands with no backslash to escape it.
  static std::size_t closing(std::string_view text, std::string_view quote) {
    for (std::size_t i = quote.size(); i < text.size(); ++i) {
      if (text.substr(i).starts_with(quote)) return i;
      if (text[i] == '\\' && quote[0] == '"') ++i;
    }
    return text.npos;
  }

  bool copy_string() {
    for (const std::string_view quote : {R"(""")", "'''"}) {
      if (!rest_.starts_with(quote)) continue;
      copy(rest_.find_first_not_of(quote[0], closing(rest_, quote)));
      return true;
    }
    static constexpr auto quotes =
        std::to_array<std::pair<std::string_view, std::string_view>>({{"\"", "\""},
                                                                      {"'", "'"},
                                                                      {"“", "”"},
                                                                      {"‘", "’"},
                                                                      {"„", "“"},
                                                                      {"”", "”"},
                                                                      {"\"", "”"},
                                                                      {"“", "\""}});
    bool is_open = false;
    for (const auto& [open, close] : quotes) {
      if (!rest_.starts_with(open)) continue;
      is_open = true;
      const std::string_view line = rest_.substr(0, rest_.find('\n'));
      std::size_t end = open == close ? closing(line, open) : line.npos;
      if (end == line.npos) end = line.find(close, open.size());  // As after "data\".
      if (end == line.npos) continue;
      const std::string_view text = line.substr(open.size(), end - open.size());
      const bool is_toml =
          open == close && (open == "'" || (open == "\"" && !is_windows_path(text)));
      is_toml ? copy(end + 1) : replace(end + close.size(), as_toml_string(text));
      return true;
    }
    if (is_open) throw input_error("a quote is not closed");
    return false;
  }

  bool copy_comma_number() {
    const bool starts =
        toml_.empty() || std::string_view("=[ \t-+").find(toml_.back()) != rest_.npos;
    const std::size_t length = starts ? comma_number_length(rest_) : 0;
    if (length == 0) return false;
    std::string number(rest_.substr(0, length));
    const std::string_view after = rest_.substr(length);
    if (brackets_ > 0) {
      // [1,2] and [1,2,3] are lists of whole numbers, but [0,1, 0,5] is hardly one.
      const bool is_spaced = after.starts_with(", ") || after.starts_with("; ");
      if (!toml_.ends_with('[') || !is_spaced || comma_number_length(after.substr(2)) == 0) {
        return false;
      }
      throw input_error(
          "{} may be one number or two; write decimal points, or space all commas alike", number);
    }
    if (after.starts_with(',')) return false;
    const std::size_t comma = number.find(',');
    if (length == comma + 4 && number[0] != '0') {
      throw input_error("the comma of {} may mark decimals or thousands; write a point or nothing",
                        number);
    }
    number[comma] = '.';
    replace(length, number);
    return true;
  }

  /// The parser bounds only brackets, and a long dotted key would overflow its stack.
  void track_nesting() {
    const char letter = rest_[0];
    if (letter == '[' || letter == '{') ++brackets_;
    if ((letter == ']' || letter == '}') && brackets_ > 0) --brackets_;
    if (letter == '.') ++dots_;
    if (letter == ',' || letter == '=' || letter == '\n') dots_ = 0;
    if (std::max(brackets_, dots_) > most_nesting) {
      throw input_error("nests deeper than the limit of {}", most_nesting);
    }
  }

  std::string_view rest_;
  std::string toml_;
  int brackets_ = 0;
  int dots_ = 0;
};

}  // namespace

std::string respelt_as_toml(std::string_view text, const std::string& name) {
  Respeller respeller(text);
  try {
    return respeller.run();
  } catch (const InputError& error) {
    throw input_error("{}:{}: {}", name, respeller.line(), error.what());
  }
}

void require_shallow_toml(std::string_view value) {
  // Only an inline table has keys, and a path may have any number of dots.
  if (value.find('{') != value.npos && value.find('=') != value.npos) Respeller(value).run();
}

}  // namespace taskdict
