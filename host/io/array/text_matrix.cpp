#include "io/array/text_matrix.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "io/number_reader.hpp"

namespace taskdict {
namespace {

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

[[noreturn]] void fail_as_ragged(const TableRow& row, const TableRow& model, char separator,
                                 const Path& path) {
  const bool may_be_decimals = separator == ',' && row.cells.size() + model.cells.size() == 3;
  throw input_error("{}: line {} ends at column {}, but line {} at column {}{}", path.string(),
                    row.line, row.cells.size(), model.line, model.cells.size(),
                    may_be_decimals ? decimal_comma_advice : "");
}

}  // namespace

Array<double> decode_text_matrix(std::string text, const Path& path) {
  TableReader table(std::move(text), path, TableReader::split_at_spaces);
  std::optional<TableRow> header;
  std::optional<TableRow> row;
  while ((row = table.next()) && is_heading(*row, table.separator())) header = row;
  if (!row) throw input_error("{}: holds no numbers", path.string());

  const TableRow first = *row;
  if (header && !is_comment(*header) && table.separator() != TableReader::split_at_spaces &&
      header->cells.size() > first.cells.size()) {
    fail_as_ragged(first, *header, table.separator(), path);
  }
  const std::size_t first_column = header && names_rows(*header) ? 1 : 0;
  const bool may_be_header = !header && first.cells.size() > 2 && counts_columns(first, 0);
  NumberReader numbers(path);
  std::vector<double> values;
  Index rows = 0;
  Index last_line = 0;
  for (; row; row = table.next()) {
    if (is_comment(*row)) continue;
    if (row->cells.size() != first.cells.size())
      fail_as_ragged(*row, first, table.separator(), path);
    for (std::size_t j = first_column; j < row->cells.size(); ++j) {
      values.push_back(numbers.read(*row, j));
    }
    ++rows;
    last_line = row->line;
  }
  numbers.require_one_meaning();
  if (may_be_header && std::ranges::any_of(values, [](double x) { return x != std::trunc(x); })) {
    throw input_error(
        "{}: line {}: 0, 1, 2 ... may be column names or data; remove the line, or start it "
        "with 0.0",
        path.string(), first.line);
  }
  const Index cols = std::ssize(values) / rows;
  std::vector<Index> hollow = table.hollow_lines();
  std::erase_if(hollow, [&](Index line) { return line < first.line || line > last_line; });
  return {{rows, cols, std::move(values)}, {}, std::move(hollow)};
}

}  // namespace taskdict
