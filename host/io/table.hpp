// Delimited text, as programs, spreadsheets and people save it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "contract/matrix_view.hpp"
#include "core/bytes.hpp"

namespace taskdict {

struct TableRow {
  Index line = 0;
  std::vector<std::string> cells;  ///< Unquoted, trimmed and composed. The last is not empty.
};

/// Finds the separator (tab, semicolon, bar or comma) and yields the rows that are not empty.
/// libcsv splits them, with the quotes of RFC 4180. Single or curly quotes around a cell are
/// dropped, but protect no separator. Titles and headers are rows like any other.
class TableReader {
 public:
  /// How to read a file in which no separator is found.
  enum Fallback : char { split_at_spaces = ' ', one_column = '\n' };

  TableReader(const Path& path, Fallback fallback);
  /// From what `read_text` gave.
  TableReader(std::string text, std::string name, Fallback fallback);

  /// One of the four, or else the fallback.
  char separator() const { return separator_; }

  std::optional<TableRow> next();
  std::vector<TableRow> all_rows();

  /// The lines passed over so far that have separators, and nothing between them.
  const std::vector<Index>& hollow_lines() const { return hollow_lines_; }

 private:
  /// The row that starts at `position_`, with its empty cells. It spans lines where a quote does.
  TableRow split_row();

  std::string name_;
  std::string text_;  ///< Ends in a line end.
  char separator_;
  std::size_t position_ = 0;
  Index line_ = 1;
  std::size_t last_width_ = 0;
  std::vector<Index> hollow_lines_;
};

/// Ends a message about one column of numbers that commas have split in two.
inline constexpr std::string_view decimal_comma_advice =
    "; if its commas mark decimals, save it with decimal points";

/// Reads a table's numbers with either decimal mark, and refuses a file in which a comma might
/// group thousands instead.
class NumberReader {
 public:
  explicit NumberReader(std::string name) : name_(std::move(name)) {}

  double read(const TableRow& row, std::size_t column);

  /// To be called after the last number.
  void require_one_meaning() const;

 private:
  std::string name_;
  std::string first_comma_;
  bool has_decimal_comma_ = false;
  bool has_decimal_point_ = false;
};

/// Whether a cell is a number, a mistyped one or a missing one. A first row of those must be
/// refused, not passed over as a header.
bool is_meant_as_number(const std::string& cell);

/// Whether the row starts with #, and not as a spreadsheet's errors do: #N/A, #VALUE! or #DIV/0!.
bool is_comment(const TableRow& row);

}  // namespace taskdict
