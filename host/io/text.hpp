// From the bytes of a file to UTF-8, and from words to numbers.
#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/bytes.hpp"
#include "io/scanner.hpp"

namespace taskdict {

constexpr bool is_utf16(std::string_view bytes) {
  return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
}

/// For meshes, which are not decoded: drops UTF-8's mark, and refuses UTF-16's.
std::string without_byte_order_mark(std::string bytes, const std::string& name);

/// UTF-8, or the UTF-16 or UTF-32 that a byte-order mark declares, as UTF-8 with LF line ends.
/// Anything else throws InputError with `name`, the line and `remedy`: a guessed encoding could
/// silently change a label.
std::string decode_text(std::string bytes, const std::string& name, std::string_view remedy);

/// The same from a file, gzipped or not.
std::string read_text(const Path& path);

/// Whole units of up to 4 bytes each.
std::u32string load_code_units(std::string_view bytes, ScalarType unit);

/// From code points, or units of UTF-16; nothing if they are invalid. The zeros that pad a name are
/// dropped.
std::optional<std::string> encode_utf8(std::u32string_view units);

constexpr bool is_space(char letter) {
  return letter == ' ' || (letter >= '\t' && letter <= '\r');
}

/// Removes white space, no-break spaces included, from both ends.
std::string_view trim(std::string_view text);

std::string lower_case(std::string_view text);

/// Unicode's NFC, in which a letter and its accent are one character. Bytes that are not UTF-8 come
/// back unchanged.
std::string composed(std::string_view text);

/// The same after Unicode's case folding: equal for texts that differ only in letter case.
std::string case_folded(std::string_view text);

/// The path with its accents composed or not as they are on the disk.
Path as_stored(const Path& path);

/// Whether the bytes only fill up a file: zeros, white space and DOS's end mark, or one byte
/// repeated.
bool is_padding(std::string_view bytes);

/// In lower case, with its dot.
std::string extension_of(const Path& path);

/// The whole word as an integer, or nothing.
template <class Integer>
std::optional<Integer> parse_integer(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  Integer value = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (error != std::errc() || end != word.data() + word.size()) return std::nullopt;
  return value;
}

/// The whole word as a number, in any locale, or nothing. "nan" and "inf" are numbers.
std::optional<double> parse_real(std::string_view word);

/// A short, printable, quoted excerpt for a message.
std::string excerpt(std::string_view text);

/// "a, b, c", for a message.
std::string comma_list(const std::vector<std::string>& items);

/// The same for a list that may be long: its first items, and then "and 7 more".
std::string short_list(std::vector<std::string> items);

}  // namespace taskdict
