#include "core/error.hpp"
#include "io/array/headings.hpp"
#include "io/array/text_matrix.hpp"
#include "io/dataset/label_table.hpp"
#include "io/dataset/labels.hpp"
#include "io/dataset/shape_folder.hpp"
#include "io/table.hpp"
#include "io/text.hpp"

namespace taskdict {
namespace {

/// Whether most rows are several numbers. Between commas these might be a sample's labels, so there
/// they must be 0 and 1, or the file's only row.
bool is_number_table(const std::vector<TableRow>& rows, char separator) {
  const std::size_t row_names =
      rows[0].cells[0].empty() || role_of(rows[0].cells[0]) == ColumnRole::name ? 1 : 0;
  const auto is_numbers = [&](const TableRow& row) {
    const auto words = parts_of(std::span(row.cells).subspan(row_names), " \t");
    return words.size() > 1 && std::ranges::all_of(words, [&](const std::string& word) {
             if (separator != ',' || rows.size() == 1) return parse_real(word).has_value();
             return word == "0" || word == "1" || word == "-1";
           });
  };
  return 2 * std::ranges::count_if(rows, is_numbers) > std::ssize(rows);
}

/// A word such as "class" heads no column if other samples have it as a label.
std::optional<LabelLayout> find_header(const std::vector<TableRow>& rows, const Path& path) {
  const auto layout = find_label_layout(rows, path);
  if (!layout || layout->first_row == 0) return layout;
  const auto& header = rows[layout->first_row - 1].cells;
  const auto has_heading = [&](const TableRow& row) {
    return row.cells != header && layout->label_column < header.size() &&
           std::ranges::count(parts_of(row.cells, ","), header[layout->label_column]) > 0;
  };
  return std::ranges::any_of(rows, has_heading) ? std::nullopt : layout;
}

TargetSet table_labels(const std::vector<TableRow>& rows, const LabelLayout& layout,
                       const Path& path) {
  // A shape has one label, which may hold commas.
  const bool labels_shapes = layout.name_column && *layout.name_column < rows.back().cells.size() &&
                             is_shape_file(rows.back().cells[*layout.name_column]);
  const bool has_sets = !labels_shapes && std::ranges::any_of(rows, [&](const TableRow& row) {
    return layout.label_column < row.cells.size() &&
           row.cells[layout.label_column].find(',') != std::string::npos;
  });
  NamedLabels samples;
  std::vector<std::string> names;
  for (const LabelledName& entry : labelled_names(rows, layout, path, has_sets)) {
    samples.push_back(parts_of({&entry.label, 1}, has_sets ? "," : ""));
    if (layout.name_column) names.push_back(entry.name);
  }
  TargetSet targets = number_labels(samples);
  targets.samples = std::move(names);
  return targets;
}

/// A spreadsheet may save the class 3 as 3,0, which would read as the labels 3 and 0.
void refuse_decimal_commas(std::span<const TableRow> rows, char separator, const Path& path) {
  const auto is_decimal = [](const TableRow& row) {
    return row.cells.size() == 2 && parse_integer<Index>(row.cells[0]) &&
           row.cells[1].find_first_not_of('0') == std::string::npos;
  };
  if (separator != ',' || rows.size() < 2 || !std::ranges::all_of(rows, is_decimal)) return;
  throw input_error("{}: line {}: {},{} may be one number or two labels, as may every line{}",
                    path.string(), rows[0].line, rows[0].cells[0], rows[0].cells[1],
                    decimal_comma_advice);
}

/// The samples start on line `first_line`. Empty lines are samples only if the count needs them.
TargetSet listed_labels(std::span<const TableRow> rows, Index first_line, Index last_line,
                        FeatureShape shape, const Path& path) {
  NamedLabels samples;
  for (const TableRow& row : rows) samples.push_back(parts_of(row.cells, ","));
  TargetSet targets = number_labels(samples);
  if (std::ssize(rows) == shape.rows || rows.empty()) return targets;

  const Index least = rows.back().line + 1 - first_line;
  const Index most = last_line + 1 - first_line;
  const auto has_room_for = [&](Index count) { return least <= count && count <= most; };
  if (!has_room_for(shape.rows) && std::ssize(rows) == shape.cols) return targets;
  const Index count = has_room_for(shape.rows)   ? shape.rows
                      : has_room_for(shape.cols) ? shape.cols
                                                 : least;
  if (targets.kind == TargetKind::classes) {
    if (!shape.fits(count)) return targets;
    Index line = first_line;
    for (const TableRow& row : rows) line += row.line == line ? 1 : 0;
    throw input_error("{}: line {} is empty, so there are {} labels for {} samples", path.string(),
                      line, rows.size(), count);
  }
  std::vector<std::vector<int>> by_line(count);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    by_line[rows[i].line - first_line] = std::move(targets.labels[i]);
  }
  targets.labels = std::move(by_line);
  return targets;
}

}  // namespace

TargetSet read_label_text(const Path& path, FeatureShape shape) {
  std::string text = read_text(path);
  if (is_libsvm(text)) return stored_labels(decode_libsvm<float>(text, path).labels, path);
  const Index lines = std::ranges::count(text, '\n') + (text.ends_with('\n') ? 0 : 1);
  TableReader table(std::move(text), path, TableReader::one_column);
  const std::vector<TableRow> rows = table.all_rows();
  if (rows.empty()) throw input_error("{}: holds no labels", path.string());
  const auto header = find_header(rows, path);
  if (header && header->width > 1) return table_labels(rows, *header, path);
  const std::size_t first = header ? header->first_row : 0;
  refuse_decimal_commas(std::span(rows).subspan(first), table.separator(), path);
  if (is_number_table(rows, table.separator())) {
    return read_label_matrix(path, shape);
  }

  require_label_list(rows, table.separator(), path);
  return listed_labels(std::span(rows).subspan(first), first > 0 ? rows[first - 1].line + 1 : 1,
                       lines, shape, path);
}

}  // namespace taskdict
