#include "report/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/text.hpp"

namespace taskdict::report {
namespace {

// With more columns than this, a spread stands under its mean.
constexpr std::size_t roomy_columns = 7;

struct Column {
  std::string name;
  bool has_figures = false;
  std::size_t whole_digits = 0;   // The most that a mean has before its point,
  int decimals = 0;               // and after it.
  std::size_t spread_digits = 0;  // Of its longest spread; 0 if it has none.
};

bool has_spread(const Figure& figure) {
  return std::isfinite(figure.mean) && std::isfinite(figure.spread) && figure.spread >= 0;
}

std::string rounded(double value, int decimals) {
  if (std::isnan(value)) return "–";
  const double size = std::abs(value);
  const std::string digits = std::isinf(size) ? "∞"
                             : size >= 1e12
                                 ? fmt::format("{:.3g}", size)
                                 : fmt::format("{:.{}f}", size, std::clamp(decimals, 0, 12));
  const bool is_zero = digits.find_first_not_of("0.") == std::string::npos;
  return value < 0 && !is_zero ? "−" + digits : digits;
}

// As many as the longest row needs.
std::vector<Column> columns_of(const Table& table) {
  std::vector<Column> columns;
  columns.reserve(table.columns.size());
  for (const std::string& name : table.columns) columns.push_back({name});
  for (const Table::Row& row : table.rows) {
    columns.resize(std::max(columns.size(), row.cells.size()));
    for (std::size_t j = 0; j < row.cells.size(); ++j) {
      const auto* figure = std::get_if<Figure>(&row.cells[j]);
      if (figure == nullptr) continue;
      columns[j].has_figures = true;
      columns[j].whole_digits = std::max(columns[j].whole_digits, rounded(figure->mean, 0).size());
      columns[j].decimals = std::max(columns[j].decimals, figure->decimals);
      if (!has_spread(*figure)) continue;
      columns[j].spread_digits =
          std::max(columns[j].spread_digits, rounded(figure->spread, figure->decimals).size());
    }
  }
  return columns;
}

template <class Kind>
const Kind* cell_as(const Table::Row& row, std::size_t j) {
  return j < row.cells.size() ? std::get_if<Kind>(&row.cells[j]) : nullptr;
}

// Every figure of a column leaves the same room, so that the decimal points line up.
std::string figure_html(const Figure& figure, const Column& column) {
  std::string html = rounded(figure.mean, figure.decimals);
  if (figure.is_best) html = "<b>" + html + "</b>";
  html = fmt::format(R"(<span style="min-width:{}ch;padding-right:{}ch">{}</span>)",
                     column.whole_digits + 1 + column.decimals,
                     std::max(column.decimals - figure.decimals, 0), html);
  if (column.spread_digits == 0) return html;
  return fmt::format(
      R"({}<small style="width:{}ch">{}</small>)", html, column.spread_digits + 2,
      has_spread(figure) ? "±&#8201;" + rounded(figure.spread, figure.decimals) : "");
}

// Up to its last "=", if a column has the same before or after it; otherwise empty.
std::string_view shared_key(const std::vector<Column>& columns, std::size_t j) {
  const auto key = [&](std::size_t k) {
    const std::string_view name = k < columns.size() ? columns[k].name : std::string_view();
    return name.substr(0, name.rfind('=') + 1);
  };
  return key(j) == key(j + 1) || (j > 0 && key(j) == key(j - 1)) ? key(j) : "";
}

// "bits=16" and "bits=32" become 16 and 32 under one heading.
std::string head_html(const std::vector<Column>& columns) {
  std::string keys;
  std::string names;
  bool has_keys = false;
  for (std::size_t first = 0, j = 0; first < columns.size(); first = j) {
    const std::string_view key = shared_key(columns, first);
    for (; j < columns.size() && shared_key(columns, j) == key; ++j) {
      names += fmt::format(R"(<th scope="col"{}>{}</th>)",
                           columns[j].has_figures ? R"( class="number")" : "",
                           breakable(columns[j].name.substr(key.size())));
    }
    keys += fmt::format(
        R"(<th colspan="{}">{}</th>)", j - first,
        key.empty() ? "" : "<span>" + escaped(key.substr(0, key.size() - 1)) + "</span>");
    has_keys |= !key.empty();
  }
  return (has_keys ? R"(<tr class="keys">)" + keys + "</tr>" : "") + "<tr>" + names + "</tr>";
}

std::string row_html(const Table::Row& row, const std::vector<Column>& columns) {
  std::string html = row.is_quoted ? R"(<tr class="quoted">)" : "<tr>";
  for (std::size_t j = 0; j < columns.size(); ++j) {
    html += columns[j].has_figures ? R"(<td class="number">)" : "<td>";
    if (const auto* text = cell_as<std::string>(row, j)) {
      html += "<bdi>" + breakable(*text) + "</bdi>";
    } else if (const auto* figure = cell_as<Figure>(row, j)) {
      html += figure_html(*figure, columns[j]);
    } else if (columns[j].has_figures) {
      html += figure_html({.mean = std::nan("")}, columns[j]);
    }
    if (j == 0 && row.is_quoted) html += R"( <span class="tag">quoted</span>)";
    html += "</td>";
  }
  return html + "</tr>\n";
}

std::string csv_number(double value) {
  return std::isfinite(value) ? fmt::format("{:.10g}", value) : "";
}

}  // namespace

std::string table_html(const Table& table) {
  const std::vector<Column> columns = columns_of(table);
  if (table.rows.empty() || columns.empty()) return "<p class=\"note\">No rows.</p>\n";
  std::string html =
      fmt::format(R"(<div class="scroll" tabindex="0"><table{} style="--columns:{}"><thead>)",
                  columns.size() > roomy_columns ? R"( class="tight")" : "", columns.size());
  html += head_html(columns) + "</thead><tbody>\n";
  for (const Table::Row& row : table.rows) html += row_html(row, columns);
  return html + "</tbody></table></div>\n";
}

std::string table_csv(const Table& table) {
  const std::vector<Column> columns = columns_of(table);
  const bool has_quoted = std::ranges::any_of(table.rows, &Table::Row::is_quoted);
  std::vector<std::string> cells;
  for (const Column& column : columns) {
    cells.push_back(csv_text(column.name));
    if (column.spread_digits > 0) cells.push_back(csv_text(column.name + " sd"));
  }
  if (has_quoted) cells.push_back(csv_text("quoted"));
  std::string csv = fmt::format("{}\n", fmt::join(cells, ","));

  for (const Table::Row& row : table.rows) {
    cells.clear();
    for (std::size_t j = 0; j < columns.size(); ++j) {
      const auto* text = cell_as<std::string>(row, j);
      const auto* figure = cell_as<Figure>(row, j);
      cells.push_back(text ? csv_text(*text) : figure ? csv_number(figure->mean) : "");
      if (columns[j].spread_digits == 0) continue;
      cells.push_back(figure && has_spread(*figure) ? csv_number(figure->spread) : "");
    }
    if (has_quoted) cells.emplace_back(row.is_quoted ? "1" : "0");
    csv += fmt::format("{}\n", fmt::join(cells, ","));
  }
  // Excel reads UTF-8 as such only after a byte-order mark.
  const bool is_ascii = std::ranges::all_of(csv, [](unsigned char byte) { return byte < 0x80; });
  return is_ascii ? csv : "\xEF\xBB\xBF" + csv;
}

}  // namespace taskdict::report
