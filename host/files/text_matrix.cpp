#include "files/text_matrix.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "files/table.hpp"
#include "files/text.hpp"

namespace taskdict {
namespace {

/// Reads numbers with either decimal mark, and refuses a file in which a comma might group
/// thousands instead.
class NumberReader {
 public:
  explicit NumberReader(std::string name) : name_(std::move(name)) {}

  double read(const TableRow& row, std::size_t column) {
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
    if (!value) throw InputError("{} is {}", place(), cell.empty() ? "empty" : "not a number");
    return *value;
  }

  void require_one_meaning() const {
    if (first_comma_.empty() || (has_decimal_comma_ && !has_decimal_point_)) return;
    throw InputError(
        "{} has a comma that may mark decimals or thousands; save the file with decimal points "
        "and no grouping",
        first_comma_);
  }

 private:
  std::string name_;
  std::string first_comma_;
  bool has_decimal_comma_ = false;
  bool has_decimal_point_ = false;
};

/// Whether a cell is a number, a mistyped one or a missing one. A first row of those must be
/// refused, not passed over as a header.
bool is_meant_as_number(const std::string& cell) {
  const std::string word = lower_case(cell);
  return word.find_first_of("0123456789+-.?") == 0 || parse_real(word) || word == "na" ||
         word == "n/a" || word == "null";
}

/// Spreadsheets write their errors as #N/A, #VALUE! or #DIV/0!.
bool is_comment(const TableRow& row) {
  const std::string& first = row.cells[0];
  return first.starts_with('#') && first != "#N/A" && !first.ends_with('!');
}

bool names_rows(const TableRow& header) {
  return header.cells[0].empty() && !header.cells[1].empty();
}

/// Whether a row is 0, 1, 2 …, as pandas names columns that have no names.
bool counts_columns(const TableRow& row, std::size_t first) {
  for (std::size_t j = first; j < row.cells.size(); ++j) {
    if (row.cells[j] != std::to_string(j - first)) return false;
  }
  return true;
}

bool is_heading(const TableRow& row, char separator) {
  if (names_rows(row) && counts_columns(row, 1)) return true;
  if (row.cells[0].starts_with('#')) return is_comment(row);
  // Splitting at spaces turns the date in a title into a cell.
  if (separator == TableReader::split_at_spaces && row.cells.size() > 1) {
    return !is_meant_as_number(row.cells[0]) &&
           !std::all_of(row.cells.begin() + 1, row.cells.end(), is_meant_as_number);
  }
  return std::ranges::none_of(row.cells, is_meant_as_number);
}

[[noreturn]] void fail_as_ragged(const TableRow& row, const TableRow& model, const Path& path) {
  throw InputError("{}: line {} ends at column {}, but line {} at column {}", path.string(),
                   row.line, row.cells.size(), model.line, model.cells.size());
}

}  // namespace

Matrix<double> read_text_matrix(const Path& path) {
  TableReader table(path, TableReader::split_at_spaces);
  std::optional<TableRow> header;
  std::optional<TableRow> row;
  while ((row = table.next()) && is_heading(*row, table.separator())) header = row;
  if (!row) throw InputError("{}: holds no numbers", path.string());

  const TableRow first = *row;
  if (header && !is_comment(*header) && table.separator() != TableReader::split_at_spaces &&
      header->cells.size() > first.cells.size()) {
    fail_as_ragged(first, *header, path);
  }
  const std::size_t first_column = header && names_rows(*header) ? 1 : 0;
  const bool may_be_header = !header && first.cells.size() > 2 && counts_columns(first, 0);
  NumberReader numbers(path);
  std::vector<double> values;
  Index rows = 0;
  for (; row; row = table.next()) {
    if (is_comment(*row)) continue;
    if (row->cells.size() != first.cells.size()) fail_as_ragged(*row, first, path);
    for (std::size_t j = first_column; j < row->cells.size(); ++j) {
      values.push_back(numbers.read(*row, j));
    }
    ++rows;
  }
  numbers.require_one_meaning();
  if (may_be_header && std::ranges::any_of(values, [](double x) { return x != std::trunc(x); })) {
    throw InputError(
        "{}: line {}: 0, 1, 2 ... may be column names or data; remove the line, or start it "
        "with 0.0",
        path.string(), first.line);
  }
  const Index cols = std::ssize(values) / rows;
  return {rows, cols, std::move(values)};
}

}  // namespace taskdict
