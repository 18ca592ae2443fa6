#include "io/text.hpp"

#include <fmt/core.h>

namespace taskdict {
namespace {

constexpr std::string_view no_break_space = "\xC2\xA0";

}  // namespace

std::string_view trim(std::string_view text) {
  while (!text.empty() && (is_space(text.front()) || text.starts_with(no_break_space))) {
    text.remove_prefix(is_space(text.front()) ? 1 : no_break_space.size());
  }
  while (!text.empty() && (is_space(text.back()) || text.ends_with(no_break_space))) {
    text.remove_suffix(is_space(text.back()) ? 1 : no_break_space.size());
  }
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return lower;
}

std::string extension_of(const Path& path) {
  return lower_case(path.extension().native());
}

std::optional<double> parse_real(std::string_view word) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (error != std::errc() || end != word.data() + word.size()) return std::nullopt;
  return value;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 40;
  std::string shown;
  // Escapes keep the message valid UTF-8 whatever the file holds.
  for (const unsigned char byte : text.substr(0, longest)) {
    shown += byte >= ' ' && byte <= '~' ? std::string(1, byte) : fmt::format("\\x{:02X}", byte);
  }
  return fmt::format("'{}{}'", shown, text.size() > longest ? "..." : "");
}

std::string comma_list(const std::vector<std::string>& items) {
  std::string list;
  for (const std::string& item : items) list += (list.empty() ? "" : ", ") + item;
  return list;
}

std::string short_list(std::vector<std::string> items) {
  constexpr std::size_t longest = 12;
  if (items.size() <= longest) return comma_list(items);
  const std::size_t more = items.size() - longest;
  items.resize(longest);
  return fmt::format("{} and {} more", comma_list(items), more);
}

}  // namespace taskdict
