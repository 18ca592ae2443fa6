#include "io/scanner.hpp"

#include <algorithm>

#include "io/text.hpp"

namespace taskdict {
namespace {

/// Old Windows programs print NaN as -1.#IND, which must not pass for -1 and a comment.
std::string_view before_comment(std::string_view line, char comment) {
  const std::size_t start = line.find(comment);
  if (start != line.npos && start > 0 && line[start - 1] == '.') return line;
  return line.substr(0, start);
}

}  // namespace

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
