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
  std::vector<std::string> cells;  ///< Unquoted and trimmed. The last is not empty.
};

/// Finds the separator (tab, semicolon, bar or comma) and yields the rows that are not empty.
/// Quotes follow RFC 4180, and single or curly ones may enclose a cell too. Titles and headers are
/// rows like any other.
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
  std::string read_cell();
  std::string read_quoted();
  std::optional<std::string> read_loosely_quoted();
  bool at_end_of_cell() const;
  void skip_padding();

  std::string name_;
  std::string text_;  ///< Ends in a line end.
  char separator_;
  std::size_t position_ = 0;
  Index line_ = 1;
  std::vector<Index> hollow_lines_;
};

}  // namespace taskdict
