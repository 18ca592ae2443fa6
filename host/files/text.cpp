#include "files/text.hpp"

#include <iconv.h>

#include <algorithm>
#include <cstdint>
#include <stdexcept>

#include "core/error.hpp"
#include "files/gzip.hpp"

namespace taskdict {
namespace {

constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";
constexpr std::string_view no_break_space = "\xC2\xA0";

std::string to_utf8(std::string bytes, const char* encoding, const std::string& name) {
  // Two bytes of UTF-16 become at most three.
  std::string text(bytes.size() + bytes.size() / 2, '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();

  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    throw std::runtime_error(fmt::format("{}: this system cannot decode {}", name, encoding));
  }
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);

  text.resize(text.size() - out_left);
  if (in_left != 0) {
    throw InputError("{}: line {}: not valid {} text; save the file as UTF-8", name,
                     std::ranges::count(text, '\n') + 1, encoding);
  }
  return text;
}

void unify_line_ends(std::string& text) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\r' && text[i + 1] == '\n') continue;
    text[kept++] = text[i] == '\r' ? '\n' : text[i];
  }
  text.resize(kept);
}

}  // namespace

std::string without_byte_order_mark(std::string bytes, const std::string& name) {
  if (is_utf16(bytes)) return to_utf8(std::move(bytes), "UTF-16", name);
  if (bytes.starts_with(utf8_mark)) bytes.erase(0, utf8_mark.size());
  return bytes;
}

std::string read_text(const Path& path) {
  std::string text = without_byte_order_mark(read_unpacked(path), path);
  if (text.find('\0') != std::string::npos) {
    throw InputError(
        "{}: not a text file, or UTF-16 with no byte-order mark; save it as UTF-8 text",
        path.string());
  }
  unify_line_ends(text);
  return to_utf8(std::move(text), "UTF-8", path);
}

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
