#include "io/text.hpp"

#include <fmt/core.h>
#include <utf8.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <utility>

#include "core/error.hpp"
#include "io/compression.hpp"

namespace taskdict {
namespace {

constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

/// Appends code points, or units of UTF-16, up to the first fault. False if there is one.
bool append_utf8(std::u32string_view units, std::string& text) {
  try {
    if (std::ranges::all_of(units, [](char32_t unit) { return unit <= 0xFFFF; })) {
      utf8::utf16to8(units.begin(), units.end(), std::back_inserter(text));
    } else {
      utf8::utf32to8(units.begin(), units.end(), std::back_inserter(text));
    }
    return true;
  } catch (const utf8::exception&) {
    return false;
  }
}

/// Converts `text` from the encoding that its byte-order mark declares, or else UTF-8. It is cut at
/// the first fault, and then the result is false.
bool convert_to_utf8(std::string& text) {
  using namespace std::string_view_literals;
  const bool is_utf32 = text.starts_with("\xFF\xFE\0\0"sv) || text.starts_with("\0\0\xFE\xFF"sv);
  if (!is_utf32 && !is_utf16(text)) {
    const auto fault = utf8::find_invalid(text.begin(), text.end());
    const bool is_whole = fault == text.end();
    text.erase(fault, text.end());
    return is_whole;
  }
  const ScalarType unit{ScalarType::unsigned_integer, is_utf32 ? 4 : 2,
                        text[0] == '\xFF' ? std::endian::little : std::endian::big};
  const std::string bytes = std::exchange(text, {});
  return append_utf8(load_code_units(bytes, unit), text) && bytes.size() % unit.size == 0;
}

void refuse_other_formats(std::string_view bytes, const std::string& name) {
  static constexpr auto formats = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"PK\3\4", "a zip archive or a workbook; unpack it, save it as CSV, or name it .npz"},
      {"\xD0\xCF\x11\xE0", "a workbook; save it as CSV"},
      {"BZh91AY", "packed by bzip2; unpack it"},
      {"\xFD\x37zXZ", "packed by xz; unpack it"},
      {"\x89HDF", "an HDF5 file; save the matrix as .npy"},
      {"\x93NUMPY", "a NumPy array; end its name in .npy"},
      {"MATLAB 5.0 MAT", "a MAT file; end its name in .mat"},
      {"MATLAB 7.3 MAT", "a MAT file; end its name in .mat"},
  });
  for (const auto& [start, advice] : formats) {
    if (bytes.starts_with(start)) throw input_error("{}: not a text file, but {}", name, advice);
  }
}

/// Also drops the byte-order marks that joining files leaves inside, and DOS's mark of the end.
void unify_line_ends(std::string& text) {
  if (text.ends_with('\x1A')) text.pop_back();
  if (text.find('\r') == text.npos && text.find(utf8_mark) == text.npos) return;
  std::size_t kept = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\r' && text[i + 1] == '\n') continue;
    if (text[i] == utf8_mark[0] && std::string_view(text).substr(i).starts_with(utf8_mark)) {
      i += utf8_mark.size() - 1;
      continue;
    }
    text[kept++] = text[i] == '\r' ? '\n' : text[i];
  }
  text.resize(kept);
}

std::string normal_form(std::string_view text, int options) {
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; }))
    return std::string(text);
  utf8proc_uint8_t* bytes = nullptr;
  const utf8proc_ssize_t size =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &bytes,
                   static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE | options));
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> release(bytes, std::free);
  return size < 0 ? std::string(text) : std::string(bytes, bytes + size);
}

constexpr std::string_view no_break_space = "\xC2\xA0";

}  // namespace

std::string without_byte_order_mark(std::string bytes, const std::string& name) {
  if (is_utf16(bytes)) throw input_error("{}: is UTF-16 text; save the mesh as UTF-8", name);
  if (bytes.starts_with(utf8_mark)) bytes.erase(0, utf8_mark.size());
  return bytes;
}

std::string decode_text(std::string bytes, const std::string& name, std::string_view remedy) {
  refuse_other_formats(bytes, name);
  const bool is_valid = convert_to_utf8(bytes);
  unify_line_ends(bytes);
  // Zeros are valid UTF-8, but only binary data and UTF-16 without its mark have them.
  const std::string_view sound = std::string_view(bytes).substr(0, bytes.find('\0'));
  if (is_valid && sound.size() == bytes.size()) return bytes;
  throw input_error("{}: line {}: not UTF-8 text, nor what a byte-order mark declares; {}", name,
                    std::ranges::count(sound, '\n') + 1, remedy);
}

std::string read_text(const Path& path) {
  return decode_text(read_unpacked(path), path, "save as CSV UTF-8, or as UTF-8 text");
}

std::u32string load_code_units(std::string_view bytes, ScalarType unit) {
  std::u32string units(bytes.size() / unit.size, 0);
  for (std::size_t i = 0; i < units.size(); ++i) {
    units[i] = static_cast<char32_t>(load_scalar(&bytes[i * unit.size], unit));
  }
  return units;
}

std::optional<std::string> encode_utf8(std::u32string_view units) {
  std::string text;
  if (!append_utf8(units, text)) return std::nullopt;
  std::erase(text, '\0');
  return text;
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

std::string composed(std::string_view text) {
  return normal_form(text, 0);
}

std::string case_folded(std::string_view text) {
  return normal_form(lower_case(text), UTF8PROC_CASEFOLD);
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
  constexpr int most_letters = 40;
  std::string shown;
  for (int letters = 0; letters < most_letters && !text.empty(); ++letters) {
    utf8proc_int32_t letter = 0;
    const auto size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                       std::ssize(text), &letter);
    const std::string_view bytes = text.substr(0, std::max<Index>(size, 1));
    // Escapes keep the message valid UTF-8, and show what a terminal would hide or obey.
    if (size < 0 || (letter != ' ' && utf8proc_category(letter) >= UTF8PROC_CATEGORY_ZS)) {
      for (const unsigned char byte : bytes) shown += fmt::format("\\x{:02X}", byte);
    } else {
      shown += bytes;
    }
    text.remove_prefix(bytes.size());
  }
  return fmt::format("'{}{}'", shown, text.empty() ? "" : "...");
}

Path as_stored(const Path& path) {
  std::error_code error;
  if (exists(path, error) || !path.has_filename()) return path;
  const Path folder = path.has_parent_path() ? as_stored(path.parent_path()) : Path();
  const std::string wanted = composed(path.filename().native());
  for (const Path& entry : std::filesystem::directory_iterator(folder / ".", error)) {
    if (composed(entry.filename().native()) == wanted) return folder / entry.filename();
  }
  return folder / path.filename();
}

bool is_padding(std::string_view bytes) {
  using namespace std::string_view_literals;
  return bytes.find_first_not_of("\0\x1A \t\r\n"sv) == bytes.npos ||
         bytes.find_first_not_of(bytes.front()) == bytes.npos;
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
