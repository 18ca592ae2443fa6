#include "io/dataset/label_table.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "core/error.hpp"
#include "io/array/headings.hpp"
#include "io/compression.hpp"
#include "io/dataset/shape_folder.hpp"
#include "io/scanner.hpp"
#include "io/text.hpp"

namespace taskdict {
namespace {

constexpr std::size_t max_title_rows = 10;

// In order of preference, as `heading_key` spells them.
constexpr auto name_headings = std::to_array<std::string_view>(
    {"file", "filename", "path", "filepath", "mesh", "shape", "model", "name", "id"});

std::string_view cell_at(const TableRow& row, std::size_t column) {
  return column < row.cells.size() ? std::string_view(row.cells[column]) : std::string_view();
}

std::optional<std::size_t> headed_column(const TableRow& header,
                                         std::span<const std::string_view> headings,
                                         const Path& path) {
  for (const std::string_view heading : headings) {
    const auto matches = [&](const std::string& cell) { return heading_key(cell) == heading; };
    if (std::ranges::count_if(header.cells, matches) > 1) {
      throw input_error("{}: line {}: two columns are headed '{}'", path.string(), header.line,
                        heading);
    }
    const auto cell = std::ranges::find_if(header.cells, matches);
    if (cell != header.cells.end()) return cell - header.cells.begin();
  }
  return std::nullopt;
}

std::optional<std::size_t> shape_file_column(const TableRow& row) {
  const auto cell = std::ranges::find_if(row.cells, is_shape_file);
  if (cell == row.cells.end()) return std::nullopt;
  return cell - row.cells.begin();
}

std::optional<LabelLayout> layout_under(const std::vector<TableRow>& rows, std::size_t i,
                                        const Path& path) {
  const TableRow& header = rows[i];
  const auto label = headed_column(header, label_headings(), path);
  if (!label) return std::nullopt;
  LabelLayout layout{i + 1, header.cells.size(), std::nullopt, *label};
  if (layout.width == 1) {
    // A lone heading is a title if the next row is wider, and a label if it recurs.
    const bool is_title = i + 1 < rows.size() && rows[i + 1].cells.size() > 1;
    if (is_title || std::ranges::count(rows, header.cells, &TableRow::cells) > 1)
      return std::nullopt;
    return layout;
  }

  layout.name_column = shape_file_column(rows.back());
  if (layout.name_column == label) return std::nullopt;  // A title such as "Labels, version 2".
  if (!layout.name_column) layout.name_column = headed_column(header, name_headings, path);
  for (std::size_t j = layout.width; !layout.name_column && j-- > 0;) {
    if (role_of(header.cells[j]) == ColumnRole::name || (j == 0 && header.cells[j].empty()))
      layout.name_column = j;
  }
  if (!layout.name_column && layout.width == 2) layout.name_column = 1 - *label;
  return layout;
}

void find_provenance_columns(const TableRow& header, LabelLayout& layout, const Path& path) {
  const auto column = [&](std::string_view heading) {
    return headed_column(header, {&heading, 1}, path);
  };
  layout.split_column = column("split");
  layout.source_column = column("source");
  layout.transformation_column = column("transformation");
  if (layout.transformation_column) layout.strength_column = column("strength");
  if (layout.source_column != layout.name_column) return;
  // The sources are files too, and came first.
  const auto names = headed_column(header, name_headings, path);
  if (names) {
    layout.name_column = names;
  } else {
    layout.source_column.reset();
  }
}

Provenance provenance_in(const TableRow& row, const LabelLayout& layout, const Path& path) {
  const auto cell = [&](std::optional<std::size_t> column) {
    return std::string(column ? cell_at(row, *column) : "");
  };
  const std::string text = cell(layout.strength_column);
  const std::optional<int> strength = text.empty() ? 0 : parse_integer<int>(text);
  if (!strength || *strength < 0) {
    throw input_error("{}: line {}: the strength must be a whole number of at least 0, not {}",
                      path.string(), row.line, excerpt(text));
  }
  return {cell(layout.source_column), cell(layout.transformation_column), *strength};
}

// The Princeton Shape Benchmark's format, which SHREC uses too:
//
//   PSB 1
//   classes models
//   class parent count    for each class, followed by the ids of its `count` models

void read_class(TextScanner& text, std::vector<LabelledName>& models) {
  const std::string_view line = text.line();
  const std::string label(text.word());
  text.word();  // The parent: retrieval is scored on the finest classes.
  const auto count = parse_integer<Index>(text.word());
  if (!count || *count < 0) {
    text.fail("expected 'class parent count', found {}; is the count of the class above right?",
              excerpt(line));
  }
  for (Index i = 0; i < *count; ++i) {
    text.require_line(i, *count, "models of class " + label);
    const std::string_view id = text.word();
    if (!text.line().empty()) {
      text.fail("expected the id of model {} of {} in class {}", i + 1, *count, label);
    }
    models.push_back({std::string(id), label});
  }
}

}  // namespace

std::optional<LabelLayout> find_label_layout(const std::vector<TableRow>& rows, const Path& path) {
  for (std::size_t i = 0; i < std::min(rows.size(), max_title_rows + 1); ++i) {
    const auto names = shape_file_column(rows[i]);
    if (!names) {
      if (auto layout = layout_under(rows, i, path)) return layout;
    } else if (rows[i].cells.size() <= 2) {
      return LabelLayout{i, 2, names, 1 - *names};
    } else {
      break;
    }
  }
  return std::nullopt;
}

std::vector<LabelledName> labelled_names(const std::vector<TableRow>& rows,
                                         const LabelLayout& layout, const Path& path,
                                         bool may_lack_label) {
  std::vector<LabelledName> entries;
  for (const TableRow& row : std::span(rows).subspan(layout.first_row)) {
    const auto fail = [&](std::string_view cause) {
      throw input_error("{}: line {}: {}", path.string(), row.line, cause);
    };
    // Joining two files repeats their header.
    if (layout.first_row > 0 && row.cells == rows[layout.first_row - 1].cells) {
      continue;
    }
    if (row.cells.size() > layout.width) {
      fail(fmt::format("{} cells in a table of {} columns; quote a cell that holds the separator",
                       row.cells.size(), layout.width));
    }
    LabelledName entry{"", std::string(cell_at(row, layout.label_column))};
    if (layout.name_column) entry.name = cell_at(row, *layout.name_column);
    if (entry.label.empty() && !may_lack_label) {
      fail("the label is missing from " + excerpt(row.cells[0]));
    }
    if (layout.name_column && entry.name.empty()) fail("the file name is missing");
    entry.provenance = provenance_in(row, layout, path);
    if (layout.split_column) {
      const std::string_view word = cell_at(row, *layout.split_column);
      entry.part = split_part(word);
      if (entry.part == SplitPart::none)
        fail(fmt::format("the split must be train, validation or test, not {}", excerpt(word)));
    }
    entries.push_back(std::move(entry));
  }
  return entries;
}

void require_label_list(const std::vector<TableRow>& rows, char separator, const Path& path) {
  if (separator == ',' && extension_of(without_gz(path)) != ".csv") return;
  for (const auto& [line, cells] : rows) {
    if (cells.size() > 1) {
      throw input_error(
          "{}: line {}: cannot tell which of {} columns holds the labels; head it 'label'",
          path.string(), line, cells.size());
    }
  }
}

std::vector<LabelledName> read_file_labels(const Path& path) {
  const std::vector<TableRow> rows = TableReader(path, TableReader::split_at_spaces).all_rows();
  if (rows.empty()) return {};
  std::optional<LabelLayout> layout = find_label_layout(rows, path);
  if (!layout && rows[0].cells.size() == 2) layout = LabelLayout{0, 2, 0, 1};
  if (!layout || !layout->name_column) {
    throw input_error("{}: cannot tell which columns hold files and labels; head them 'file,label'",
                      path.string());
  }
  if (layout->first_row > 0) find_provenance_columns(rows[layout->first_row - 1], *layout, path);
  return labelled_names(rows, *layout, path);
}

bool is_cla_file(const Path& path) {
  return extension_of(without_gz(path)) == ".cla";
}

std::vector<LabelledName> read_cla(const Path& path) {
  const std::string contents = read_text(path);
  TextScanner text(contents, path);
  if (!text.next_line() || !lower_case(text.line()).starts_with("psb")) {
    text.fail("not a .cla file: expected 'PSB 1', found {}", excerpt(text.line()));
  }
  text.next_line();
  const Index promised_classes = text.integer();
  const Index promised_models = text.integer();

  std::vector<LabelledName> models;
  Index classes = 0;
  for (; text.next_line(); ++classes) read_class(text, models);
  if (classes != promised_classes || std::ssize(models) != promised_models) {
    throw input_error(
        "{}: the header promises {} classes and {} models, but the file has {} and {}",
        path.string(), promised_classes, promised_models, classes, models.size());
  }
  return models;
}

SplitPart split_part(std::string_view word) {
  const std::string key = lower_case(word);
  if (key == "train" || key == "training") return SplitPart::train;
  if (key == "test" || key == "testing") return SplitPart::test;
  return key == "val" || key == "valid" || key == "validation" ? SplitPart::validation
                                                               : SplitPart::none;
}

}  // namespace taskdict
