// From the bytes of a text file to UTF-8.
#include <iconv.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <stdexcept>

#include "core/error.hpp"
#include "io/gzip.hpp"
#include "io/text.hpp"

namespace taskdict {
namespace {

constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

bool is_ascii(char byte) {
  return static_cast<unsigned char>(byte) < 0x80;
}

/// The text up to the first fault, and whether that is all of it.
std::pair<std::string, bool> converted(std::string& bytes, const char* encoding,
                                       const std::string& name) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    throw std::runtime_error(fmt::format("{}: this system cannot decode {}", name, encoding));
  }
  std::string text;
  char* in = bytes.data();
  std::size_t in_left = bytes.size();
  for (std::size_t before = 0; in_left != 0 && in_left != before;) {
    before = in_left;
    std::array<char, 1 << 12> piece{};
    char* out = piece.data();
    std::size_t out_left = piece.size();
    iconv(converter, &in, &in_left, &out, &out_left);
    text.append(piece.data(), out);
  }
  iconv_close(converter);
  return {std::move(text), in_left == 0};
}

[[noreturn]] void fail_after(std::string_view sound, const char* encoding,
                             const std::string& name) {
  throw input_error("{}: line {}: not valid {} text; save the file as UTF-8", name,
                    std::ranges::count(sound, '\n') + 1, encoding);
}

std::string to_utf8(std::string bytes, const char* encoding, const std::string& name) {
  auto [text, is_whole] = converted(bytes, encoding, name);
  if (!is_whole) fail_after(text, encoding, name);
  return std::move(text);
}

/// UTF-16 shows without a mark by its zeros: one in most units, always on the same side.
const char* unmarked_utf16(std::string_view bytes) {
  if (bytes.size() % 2 != 0) return nullptr;
  const std::string_view sample = bytes.substr(0, 1000);
  std::array<std::size_t, 2> zeros{};
  for (std::size_t i = 0; i < sample.size(); ++i) zeros[i % 2] += sample[i] == '\0' ? 1 : 0;
  if (std::min(zeros[0], zeros[1]) > 0 || 4 * (zeros[0] + zeros[1]) <= sample.size()) {
    return nullptr;
  }
  return zeros[0] > 0 ? "UTF-16BE" : "UTF-16LE";
}

/// Western text has its accents among plain letters. Longer runs of other bytes are another script,
/// and a sequence of UTF-8 shows a mixture.
bool may_be_western(std::string_view bytes) {
  constexpr std::ptrdiff_t longest_run = 3;
  const auto continues = [](unsigned char byte) { return std::countl_one(byte) == 1; };
  for (auto at = bytes.begin(); at != bytes.end(); ++at) {
    const std::ptrdiff_t run = std::find_if(at, bytes.end(), is_ascii) - at;
    const int length = std::countl_one<unsigned char>(*at);
    if (run > longest_run) return false;
    if (length > 1 && length <= run && std::all_of(at + 1, at + length, continues)) return false;
  }
  return true;
}

std::string from_utf8_or_western(std::string bytes, const std::string& name) {
  auto [text, is_whole] = converted(bytes, "UTF-8", name);
  if (is_whole) return std::move(text);
  if (!may_be_western(bytes)) fail_after(text, "UTF-8", name);
  return to_utf8(std::move(bytes), "WINDOWS-1252", name);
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

}  // namespace

std::string without_byte_order_mark(std::string bytes, const std::string& name) {
  if (is_utf16(bytes)) return to_utf8(std::move(bytes), "UTF-16", name);
  if (bytes.starts_with(utf8_mark)) bytes.erase(0, utf8_mark.size());
  return bytes;
}

std::string decode_text(std::string bytes, const std::string& name) {
  refuse_other_formats(bytes, name);
  const char* unmarked = is_utf16(bytes) ? nullptr : unmarked_utf16(bytes);
  std::string text = unmarked != nullptr ? to_utf8(std::move(bytes), unmarked, name)
                                         : without_byte_order_mark(std::move(bytes), name);
  if (text.find('\0') != std::string::npos) {
    throw input_error("{}: not a text file, or one in an unknown encoding; save it as UTF-8 text",
                      name);
  }
  unify_line_ends(text);
  if (std::ranges::all_of(text, is_ascii)) return text;
  return from_utf8_or_western(std::move(text), name);
}

std::string read_text(const Path& path) {
  return decode_text(read_unpacked(path), path);
}

std::string encode_utf8(std::u32string_view characters) {
  std::string text;
  for (std::size_t i = 0; i < characters.size(); ++i) {
    char32_t code = characters[i];
    if (code >> 10 == 0x36 && i + 1 < characters.size() && characters[i + 1] >> 10 == 0x37) {
      code = 0x10000 + ((code & 0x3FF) << 10 | (characters[++i] & 0x3FF));
    }
    if (code == 0) continue;
    if (code > 0x10FFFF || code >> 11 == 0x1B) code = U'\uFFFD';
    const int further = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    text += static_cast<char>((further == 0 ? 0 : 0xFF80 >> further) | code >> 6 * further);
    for (int k = further - 1; k >= 0; --k) text += static_cast<char>(0x80 | (code >> 6 * k & 0x3F));
  }
  return text;
}

}  // namespace taskdict
