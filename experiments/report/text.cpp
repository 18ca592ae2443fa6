#include "report/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "io/text.hpp"

namespace taskdict::report {
namespace {

constexpr std::size_t longest_slug = 96;

constexpr bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}

constexpr bool is_lower(char letter) {
  return letter >= 'a' && letter <= 'z';
}

// The bytes of the first character; 0 if it is malformed or not for showing.
std::size_t printable_bytes(std::string_view text) {
  const unsigned char lead = text[0];
  if (lead < 0x80) return (lead >= ' ' && lead != 0x7F) || lead == '\t' || lead == '\n' ? 1 : 0;
  const std::size_t size = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  if (lead < 0xC0 || lead > 0xF4 || text.size() < size) return 0;
  char32_t code = lead & (0x7FU >> size);
  for (const unsigned char byte : text.substr(1, size - 1)) {
    if (byte >> 6 != 2) return 0;
    code = code << 6 | (byte & 0x3FU);
  }
  constexpr std::array<char32_t, 3> least = {0xA0, 0x800, 0x10000};
  const bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
  const bool is_character = code <= 0x10FFFF && (code & 0xFFFE) != 0xFFFE && !is_surrogate;
  return code >= least[size - 2] && is_character ? size : 0;
}

// A word that can be part of a number, a date or a time.
bool is_part_of_value(std::string_view word) {
  if (word == "e" || word == "t" || word == "am" || word == "pm") return true;
  constexpr std::array<std::string_view, 12> months = {
      "january", "february", "march",     "april",   "may",      "june",
      "july",    "august",   "september", "october", "november", "december"};
  return word.size() >= 3 &&
         std::ranges::any_of(months, [&](auto month) { return month.starts_with(word); });
}

bool would_be_rewritten(const std::string& text) {
  const std::string lower = lower_case(trim(text));
  if (lower == "true" || lower == "false") return true;
  if (std::ranges::none_of(lower, is_digit)) return false;
  // A short number in its plainest spelling is shown as it was written.
  const std::optional<double> number = parse_real(text);
  if (number && text.size() <= 11 && fmt::format("{:.11G}", *number) == text) return false;
  for (auto word = lower.begin();
       (word = std::find_if(word, lower.end(), is_lower)) != lower.end();) {
    const auto end = std::find_if_not(word, lower.end(), is_lower);
    if (!is_part_of_value({word, end})) return false;
    word = end;
  }
  return true;
}

// Of the character that starts with this byte.
double letter_width(unsigned char byte) {
  if (byte >= 0xF0) return 1.3;
  if (byte >= 0xE0) return 1;
  if (byte >= 0xC0) return 0.72;
  if (byte >= 0x80) return 0;
  const auto is_among = [&](std::string_view set) { return set.find(byte) != set.npos; };
  if (is_among(" .,:;'!|/\\fijl")) return 0.34;
  if (is_among("()[]-rt")) return 0.42;
  if (is_among("mwMW@%")) return 1;
  return is_lower(byte) || is_digit(byte) ? 0.63 : 0.82;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const std::size_t size = printable_bytes(text);
    shown += size > 0 ? std::string(text.substr(0, size))
                      : fmt::format("\\x{:02X}", static_cast<unsigned char>(text[0]));
    text.remove_prefix(std::max<std::size_t>(size, 1));
  }
  return shown;
}

std::string escaped(std::string_view text) {
  std::string markup;
  for (const char letter : printable(text)) {
    const bool is_special = std::string_view("&<>\"'").find(letter) != std::string_view::npos;
    markup += is_special ? fmt::format("&#{:d};", letter) : std::string(1, letter);
  }
  return markup;
}

std::string breakable(std::string_view text) {
  std::string markup;
  for (const char letter : escaped(text)) {
    markup += letter;
    if (letter == '/' || letter == '=') markup += "<wbr>";
  }
  return markup;
}

std::string csv_text(std::string_view text) {
  const std::string shown = printable(text);
  const bool is_padded = !shown.empty() && is_space(shown.front());
  const bool is_formula = trim(shown).find_first_of("=+-@#'") == 0;
  std::string cell = is_padded || is_formula || would_be_rewritten(shown) ? "\"'" : "\"";
  for (const char letter : shown) cell.append(letter == '"' ? 2 : 1, letter);
  return cell + '"';
}

double text_width(std::string_view text) {
  double width = 0;
  for (const char byte : text) width += letter_width(byte);
  return width;
}

std::vector<std::string> wrapped(std::string_view text, double width, std::size_t most) {
  const std::string shown = printable(text);
  std::vector<std::string> lines;
  for (std::string_view rest = shown; !rest.empty() && lines.size() < most;) {
    const bool is_cut = lines.size() + 1 == most && text_width(rest) > width;
    std::size_t end = 0;
    // A character's later bytes have no width, so the end is never inside one.
    for (double room = width - (is_cut ? 1 : 0); end < rest.size(); ++end) {
      const double needed = letter_width(rest[end]);
      if (end > 0 && needed > std::max(room, 0.0)) break;
      room -= needed;
    }
    const std::size_t space = rest.rfind(' ', end);
    if (!is_cut && end < rest.size() && space != rest.npos && space > end / 2) end = space;
    lines.push_back(std::string(rest.substr(0, end)) + (is_cut ? "…" : ""));
    rest = trim(rest.substr(end));
  }
  return lines;
}

std::string Slugs::next(std::string_view title, std::string_view fallback) {
  std::string stem;
  for (const char letter : lower_case(title)) {
    if (stem.size() == longest_slug) break;
    if (is_lower(letter) || is_digit(letter)) {
      stem += letter;
    } else if (!stem.empty() && stem.back() != '-') {
      stem += '-';
    }
  }
  if (stem.ends_with('-')) stem.pop_back();
  if (stem.empty()) stem = fallback;
  std::string name = stem;
  for (int copy = 2; !given_.insert(name).second; ++copy) name = fmt::format("{}-{}", stem, copy);
  return name;
}

}  // namespace taskdict::report
