#pragma once

#include <string>

#include "io/table.hpp"

namespace taskdict {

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
