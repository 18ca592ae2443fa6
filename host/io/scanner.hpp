// Numbers as files store them, and cursors over a file's bytes.
#pragma once

#include <bit>
#include <string>
#include <string_view>

#include "contract/matrix_view.hpp"
#include "core/error.hpp"

namespace taskdict {

static_assert(std::endian::native == std::endian::little, "the binary formats assume this order");

struct ScalarType {
  enum Kind { signed_integer, unsigned_integer, real };

  Kind kind = real;
  int size = 4;  ///< In bytes: 1, 2, 4 or 8; for a real 2, 4, 8 or that of long double.
  std::endian order = std::endian::little;
};

/// The number at `bytes`, which need no alignment.
double load_scalar(const char* bytes, ScalarType type);

/// A cursor over a file's bytes, which must outlive it. Its errors name the file and the place.
class Scanner {
 public:
  virtual ~Scanner() = default;

  /// The bytes after the current line or number.
  std::string_view remaining() const { return bytes_.substr(position_); }

  template <class... Args>
  [[noreturn]] void fail(fmt::format_string<Args...> cause, Args&&... args) const {
    throw InputError(located(fmt::format(cause, std::forward<Args>(args)...)));
  }
  /// The message of a failure here.
  std::string located(std::string_view cause) const {
    return fmt::format("{}: {}: {}", name_, place(), cause);
  }

  /// Refuses a header's count of `items` that cannot fit in the rest of the file.
  void require_room(Index count, Index least_bytes_each, std::string_view items) const;

 protected:
  Scanner(std::string_view bytes, std::string name) : bytes_(bytes), name_(std::move(name)) {}
  virtual std::string place() const = 0;

  std::string_view bytes_;
  std::string name_;
  std::size_t position_ = 0;
};

/// Reads lines of words. Lines end in LF, CRLF or CR.
class TextScanner final : public Scanner {
 public:
  /// `comment`, unless '\0', hides the rest of its line.
  TextScanner(std::string_view text, std::string name, char comment = '\0');

  /// Moves to the next line that has a word; false at the end of the file.
  bool next_line();
  /// The same, but the end of the file is an error: it came after `done` of `count` items.
  void require_line(Index done, Index count, std::string_view items);

  /// What is left of the current line, from its next word.
  std::string_view line() const { return line_; }
  Index line_number() const { return line_number_; }
  void skip(std::size_t letters);

  /// The next word of the line; empty when there is none.
  std::string_view word();
  /// With a decimal point or a decimal comma.
  double real();
  Index integer();

 private:
  std::string place() const override;

  char comment_;
  char line_end_;
  std::string_view line_;
  Index line_number_ = 0;
};

class BinaryScanner final : public Scanner {
 public:
  BinaryScanner(std::string_view bytes, std::string name, std::size_t start);

  double number(ScalarType type);
  std::string_view take(Index count);
  void skip(Index count) { take(count); }

 private:
  std::string place() const override;
};

}  // namespace taskdict
