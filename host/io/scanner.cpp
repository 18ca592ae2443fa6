#include "io/scanner.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include "io/text.hpp"

namespace taskdict {
namespace {

template <class T>
T load(const char* bytes, std::endian order) {
  std::array<char, sizeof(T)> copy{};
  std::memcpy(copy.data(), bytes, sizeof(T));
  if (order != std::endian::native) std::ranges::reverse(copy);
  return std::bit_cast<T>(copy);
}

template <class Signed>
double load_integer(const char* bytes, ScalarType type) {
  return type.kind == ScalarType::signed_integer
             ? static_cast<double>(load<Signed>(bytes, type.order))
             : static_cast<double>(load<std::make_unsigned_t<Signed>>(bytes, type.order));
}

/// IEEE 754 binary16: a sign, 5 bits of exponent with bias 15, and 10 bits of fraction.
double from_half(std::uint16_t bits) {
  using Limits = std::numeric_limits<double>;
  const int exponent = (bits >> 10) & 0x1F;
  const int fraction = bits & 0x3FF;
  double magnitude = fraction * 0x1p-24;
  if (exponent == 0x1F) {
    magnitude = fraction == 0 ? Limits::infinity() : Limits::quiet_NaN();
  } else if (exponent > 0) {
    magnitude = (0x400 + fraction) * 0x1p-25 * (1 << exponent);
  }
  return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

/// Old Windows programs print NaN as -1.#IND, which must not pass for -1 and a comment.
std::string_view before_comment(std::string_view line, char comment) {
  const std::size_t start = line.find(comment);
  if (start != line.npos && start > 0 && line[start - 1] == '.') return line;
  return line.substr(0, start);
}

}  // namespace

double load_scalar(const char* bytes, ScalarType type) {
  if (type.kind == ScalarType::real) {
    if (type.size == 2) return from_half(load<std::uint16_t>(bytes, type.order));
    if (type.size == 4) return load<float>(bytes, type.order);
    if (type.size == 8) return load<double>(bytes, type.order);
    return static_cast<double>(load<long double>(bytes, type.order));
  }
  if (type.size == 1) return load_integer<std::int8_t>(bytes, type);
  if (type.size == 2) return load_integer<std::int16_t>(bytes, type);
  if (type.size == 4) return load_integer<std::int32_t>(bytes, type);
  return load_integer<std::int64_t>(bytes, type);
}

void Scanner::require_room(Index count, Index least_bytes_each, std::string_view items) const {
  if (count < 0) fail("the count of {} is negative: {}", items, count);
  // The last line of a text may lack its line end.
  const Index room = std::ssize(remaining()) + 1;
  if (least_bytes_each > 0 && count > room / least_bytes_each) {
    fail("the header promises {} {}, but only {} bytes follow; the file is cut short or damaged",
         count, items, remaining().size());
  }
}

TextScanner::TextScanner(std::string_view text, std::string name, char comment)
    : Scanner(text, std::move(name)),
      comment_(comment),
      line_end_(text.find('\n') == std::string_view::npos ? '\r' : '\n') {}

bool TextScanner::next_line() {
  line_ = {};
  while (line_.empty() && !remaining().empty()) {
    line_ = remaining().substr(0, remaining().find(line_end_));
    position_ = std::min(position_ + line_.size() + 1, bytes_.size());
    ++line_number_;
    if (comment_ != '\0') line_ = before_comment(line_, comment_);
    line_ = trim(line_);
    while (line_.ends_with('\0') || line_.ends_with('\x1A'))
      line_ = trim(line_.substr(0, line_.size() - 1));
  }
  return !line_.empty();
}

void TextScanner::require_line(Index done, Index count, std::string_view items) {
  if (!next_line()) fail("the file is cut short: it ends after {} of {} {}", done, count, items);
}

void TextScanner::skip(std::size_t letters) {
  while (letters < line_.size() && is_space(line_[letters])) ++letters;
  line_.remove_prefix(letters);
}

std::string_view TextScanner::word() {
  const std::string_view next(line_.begin(), std::ranges::find_if(line_, is_space));
  skip(next.size());
  return next;
}

double TextScanner::real() {
  const std::string_view next = word();
  if (const auto value = parse_real(next)) return *value;
  if (next.find(".#") != next.npos) return std::numeric_limits<double>::quiet_NaN();
  // An exporter may follow its user's locale.
  if (!next.starts_with(',') && !next.ends_with(',')) {
    std::string with_point(next);
    std::ranges::replace(with_point, ',', '.');
    if (const auto value = parse_real(with_point)) return *value;
  }
  fail("expected a number, found {}", next.empty() ? "the end of the line" : excerpt(next));
}

Index TextScanner::integer() {
  const std::string_view next = word();
  if (const auto value = parse_integer<Index>(next)) return *value;
  fail("expected a whole number, found {}", next.empty() ? "the end of the line" : excerpt(next));
}

std::string TextScanner::place() const {
  return fmt::format("line {}", std::max<Index>(line_number_, 1));
}

BinaryScanner::BinaryScanner(std::string_view bytes, std::string name, std::size_t start)
    : Scanner(bytes, std::move(name)) {
  skip(static_cast<Index>(start));
}

double BinaryScanner::number(ScalarType type) {
  return load_scalar(&take(type.size).front(), type);
}

std::string_view BinaryScanner::take(Index count) {
  if (count < 0) fail("a count is negative");
  if (count > std::ssize(remaining())) fail("the file is cut short");
  position_ += count;
  return bytes_.substr(position_ - count, count);
}

std::string BinaryScanner::place() const {
  return fmt::format("byte {}", position_);
}

}  // namespace taskdict
