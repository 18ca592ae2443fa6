#include "io/number_reader.hpp"

#include <cmath>

#include "core/error.hpp"
#include "io/text.hpp"

namespace taskdict {

double NumberReader::read(const TableRow& row, std::size_t column) {
  const std::string& cell = row.cells[column];
  const auto place = [&] {
    return fmt::format("{}: line {}, column {}: {}", name_, row.line, column + 1, excerpt(cell));
  };
  std::optional<double> value = parse_real(cell);
  if (const std::size_t comma = cell.find(','); comma != cell.npos) {
    std::string with_point = cell;
    with_point[comma] = '.';
    value = parse_real(with_point);
    if (first_comma_.empty()) first_comma_ = place();
    const bool may_group =
        cell.size() == comma + 4 && value && std::abs(*value) >= 1 && std::abs(*value) < 1000;
    has_decimal_comma_ |= !may_group;
  }
  has_decimal_point_ |= cell.find('.') != cell.npos;
  if (!value) throw input_error("{} is {}", place(), cell.empty() ? "empty" : "not a number");
  return *value;
}

void NumberReader::require_one_meaning() const {
  if (first_comma_.empty() || (has_decimal_comma_ && !has_decimal_point_)) return;
  throw input_error(
      "{} has a comma that may mark decimals or thousands; save the file with decimal points "
      "and no grouping",
      first_comma_);
}

bool is_meant_as_number(const std::string& cell) {
  const std::string word = lower_case(cell);
  return word.find_first_of("0123456789+-.?") == 0 || parse_real(word) || word == "na" ||
         word == "n/a" || word == "null";
}

bool is_comment(const TableRow& row) {
  const std::string& first = row.cells[0];
  return first.starts_with('#') && first != "#N/A" && !first.ends_with('!');
}

}  // namespace taskdict
