#include "learn/attributes/relatedness/class_table.hpp"

#include <cmath>
#include <map>

#include "core/error.hpp"
#include "io/array/matrix_file.hpp"
#include "io/table.hpp"
#include "io/text.hpp"

namespace taskdict {
namespace {

using ClassNames = std::vector<std::string>;

struct ClassTable {
  Matrix<double> values;
  ClassNames row_names;
  ClassNames column_names;
};

/// Without comments and titles.
std::vector<TableRow> table_rows(const Path& path) {
  std::vector<TableRow> rows = TableReader(path, TableReader::split_at_spaces).all_rows();
  std::erase_if(rows, is_comment);
  const auto first = std::ranges::find_if(rows, [&](const TableRow& row) {
    const std::size_t width = rows.back().cells.size();
    const bool is_short = row.cells.size() + 1 < width || (row.cells.size() == 1 && width > 1);
    return !is_short || is_meant_as_number(row.cells[0]);
  });
  rows.erase(rows.begin(), first);
  return rows;
}

bool spells_a_class(const TableRow& row, const ClassNames& all) {
  return std::ranges::any_of(row.cells, [&](const std::string& cell) {
    return !is_meant_as_number(cell) && std::ranges::find(all, cell) != all.end();
  });
}

/// Classes may be named by numbers, so it is the shape that shows names: a square has one row more
/// under a header, and one column more beside row names. Nothing if no class of `all` is named.
std::optional<ClassTable> read_named_table(const Path& path, const ClassNames& all) {
  const std::vector<TableRow> rows = table_rows(path);
  if (rows.empty()) return std::nullopt;
  const ClassNames& top = rows[0].cells;
  const Index height = std::ssize(rows);
  const Index width = std::ssize(rows.back().cells);
  const bool has_both = height == width && (std::ssize(top) == width - 1 ||
                                            !std::ranges::all_of(top, is_meant_as_number));
  const Index header = has_both || height == width + 1 ? 1 : 0;
  const Index margin = has_both || width == height + 1 ? 1 : 0;
  const Index order = width - margin;
  const auto is_named = [&](const TableRow& row) { return spells_a_class(row, all); };
  if (header + margin == 0 || std::ssize(top) < order || (margin == 0 && is_named(rows.back()))) {
    if (std::ranges::none_of(rows, is_named)) return std::nullopt;
    throw input_error("{}: not square: with its names, it has {} rows and {} columns",
                      path.string(), height, width);
  }

  ClassTable table{{}, {}, {top.end() - order, top.end()}};
  for (Index i = header; i < height; ++i) table.row_names.push_back(rows[i].cells[0]);
  if (header == 0) table.column_names = table.row_names;
  if (margin == 0) table.row_names = table.column_names;
  if (std::ranges::all_of(table.column_names, is_meant_as_number) &&
      std::ranges::find_first_of(table.column_names, all) == table.column_names.end()) {
    return std::nullopt;
  }

  NumberReader numbers(path);
  std::vector<double> values;
  for (Index i = 0; i < order; ++i) {
    const TableRow& row = rows[header + i];
    if (std::ssize(row.cells) != width) {
      throw input_error("{}: line {} ends at column {}, but line {} at column {}", path.string(),
                        row.line, row.cells.size(), rows.back().line, width);
    }
    for (Index j = 0; j < order; ++j) values.push_back(numbers.read(row, margin + j));
  }
  numbers.require_one_meaning();
  table.values = {order, order, std::move(values)};
  return table;
}

ClassTable read_table(const std::string& source, const ClassNames& all) {
  if (MatrixSource(source).format == MatrixSource::text) {
    if (auto table = read_named_table(source, all)) return std::move(*table);
  }
  Matrix<double> values = read_matrix<double>(source);
  if (values.rows() != std::ssize(all) || values.cols() != std::ssize(all)) {
    throw input_error(
        "{}: is {} x {}, but must be square, with a row and a column for each of the {} classes: "
        "{}",
        source, values.rows(), values.cols(), all.size(), short_list(all));
  }
  return {std::move(values), all, all};
}

std::vector<Index> positions_in(const ClassNames& names, const ClassNames& wanted,
                                std::string_view side, const std::string& source) {
  std::map<std::string_view, Index> positions;
  for (const std::string& name : names) {
    if (!positions.try_emplace(name, positions.size()).second) {
      throw input_error("{}: has two {}s for {}", source, side, excerpt(name));
    }
  }
  std::vector<Index> found;
  ClassNames missing;
  for (const std::string& name : wanted) {
    if (!positions.contains(name)) missing.push_back(name);
    found.push_back(positions[name]);
  }
  if (!missing.empty()) {
    throw input_error("{}: has no {} for {}; its {}s are {}", source, side, short_list(missing),
                      side, short_list(names));
  }
  return found;
}

}  // namespace

Matrix<double> read_class_table(const std::string& source, const ClassNames& all,
                                const ClassNames& wanted) {
  constexpr double rounding = 1e-5;
  const ClassTable table = read_table(source, all);
  const std::vector<Index> columns = positions_in(table.column_names, wanted, "column", source);
  const std::vector<Index> rows = positions_in(table.row_names, wanted, "row", source);
  Matrix<double> result(std::ssize(wanted), std::ssize(wanted));
  for (Index c = 0; c < result.rows(); ++c) {
    for (Index d = 0; d < result.cols(); ++d) {
      const double value = table.values(rows[c], columns[d]);
      const double mirrored = table.values(rows[d], columns[c]);
      if (value < 0 || !std::isfinite(value)) {
        throw input_error("{}: the entry for {} and {} is {}, but must be finite and not negative",
                          source, wanted[c], wanted[d], value);
      }
      if (std::abs(value - mirrored) > rounding * std::max(value, mirrored)) {
        throw input_error("{0}: not symmetric: {1} and {2} have {3}, but {2} and {1} have {4}",
                          source, wanted[c], wanted[d], value, mirrored);
      }
      result(c, d) = (value + mirrored) / 2;
    }
  }
  return result;
}

}  // namespace taskdict
