#include "io/table.hpp"

#include <csv.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>

#include "core/error.hpp"
#include "io/text.hpp"

namespace taskdict {
namespace {

/// A comma comes last, since it may be a decimal mark beside any of the others.
constexpr std::string_view separators = "\t;|,";

constexpr std::size_t most_cells_a_row = 10'000'000;

/// The first lines that are not empty or comments, without their quoted parts.
std::vector<std::string> sample_lines(std::string_view text) {
  constexpr std::size_t sample_size = 50;
  std::vector<std::string> lines;
  std::string line;
  bool quoted = false;
  for (std::size_t i = 0; i < text.size() && lines.size() < sample_size; ++i) {
    const char letter = text[i];
    if (letter == '"') quoted = !quoted;
    // A tab after another separator is padding.
    const bool padding = letter == '\t' && (line.ends_with(',') || line.ends_with(';'));
    if (letter == '\n') {
      if (!trim(line).empty() && !line.starts_with('#')) lines.emplace_back(trim(line));
      line.clear();
      quoted = false;
    } else if (!quoted && !padding) {
      line += letter;
    }
  }
  return lines;
}

/// The size of the largest group of lines that have the separator equally often.
Index agreeing_lines(const std::vector<std::string>& lines, char separator) {
  std::vector<Index> counts;
  for (const std::string& line : lines) {
    if (const Index count = std::ranges::count(line, separator)) counts.push_back(count);
  }
  Index most = 0;
  for (const Index count : counts) most = std::max<Index>(most, std::ranges::count(counts, count));
  return most;
}

/// Whether a line is several numbers between spaces, whose commas can only mark decimals: 1,5 2,5.
bool has_spaced_decimals(const std::string& line) {
  bool is_spaced = false;
  for (std::string_view rest = line; !rest.empty();) {
    std::string word(rest.substr(0, rest.find(' ')));
    rest = trim(rest.substr(word.size()));
    is_spaced |= !rest.empty();
    if (word.starts_with(',') || word.ends_with(',')) return false;
    std::ranges::replace(word, ',', '.');
    if (!parse_real(word)) return false;
  }
  return is_spaced && line.find(',') != line.npos;
}

/// The separator on which most lines agree, among those that at least half of the lines have.
char find_separator(std::string_view text, char fallback) {
  const std::vector<std::string> lines = sample_lines(text);
  char best = fallback;
  Index most = 0;
  for (const char separator : separators) {
    const Index users = std::ranges::count_if(
        lines, [&](const std::string& line) { return line.find(separator) != line.npos; });
    const Index agreeing = agreeing_lines(lines, separator);
    if (2 * users >= std::ssize(lines) && agreeing > most) {
      best = separator;
      most = agreeing;
    }
  }
  const bool is_spaced = best == ',' && fallback == TableReader::split_at_spaces &&
                         2 * std::ranges::count_if(lines, has_spaced_decimals) >= most;
  return is_spaced ? fallback : best;
}

/// What libcsv's callbacks fill.
struct SplitRow {
  std::vector<std::string> cells;
  bool is_spaced = false;  ///< Then a run of spaces is one separator.
  bool is_complete = false;

  /// `bytes` is null for an empty cell without quotes.
  static void add_cell(void* bytes, std::size_t size, void* self) {
    SplitRow& row = *static_cast<SplitRow*>(self);
    if ((bytes == nullptr && row.is_spaced) || row.cells.size() > most_cells_a_row) return;
    const std::string_view cell = trim({static_cast<const char*>(bytes), size});
    const bool is_ascii = std::ranges::all_of(cell, [](unsigned char byte) { return byte < 0x80; });
    row.cells.push_back(is_ascii ? std::string(cell) : composed(cell));
  }
  static void end(int /*line_end*/, void* self) {
    static_cast<SplitRow*>(self)->is_complete = true;
  }
};

/// These marks may be letters of a name, so they are dropped only if they enclose a whole cell.
void drop_other_quotes(TableRow& row, const std::string& name) {
  static constexpr auto marks = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"'", "'"}, {"‘", "’"}, {"“", "”"}, {"„", "“"}, {"”", "”"}});
  for (const auto& [open, close] : marks) {
    bool is_open = false;
    for (std::string& cell : row.cells) {
      const std::size_t start = !is_open && cell.starts_with(open) ? open.size() : 0;
      if (start == 0 && !is_open) continue;
      const std::size_t end = cell.find(close, start);
      is_open = end == cell.npos;
      if (is_open || end + close.size() != cell.size()) continue;
      if (start == 0) {
        throw input_error("{}: line {}: {}...{} holds a separator; write \"...\" in its place",
                          name, row.line, open, close);
      }
      cell = std::string(trim(std::string_view(cell).substr(start, end - start)));
    }
  }
}

}  // namespace

TableReader::TableReader(const Path& path, Fallback fallback)
    : TableReader(read_text(path), path, fallback) {}

TableReader::TableReader(std::string text, std::string name, Fallback fallback)
    : name_(std::move(name)),
      text_(std::move(text) + '\n'),
      separator_(find_separator(text_, fallback)) {
  // Excel's own way to state the separator.
  if (text_.starts_with("sep=") && text_.find('\n') == 5 && text_[4] != '"') {
    separator_ = text_[4];
    position_ = 5;
  }
  if (separator_ == split_at_spaces) std::ranges::replace(text_, '\t', ' ');
}

std::optional<TableRow> TableReader::next() {
  while (position_ < text_.size()) {
    const std::size_t start = position_;
    TableRow row = split_row();
    const std::string_view text = std::string_view(text_).substr(start, position_ - start);
    const auto has = [&](char byte) { return text.find(byte) != text.npos; };
    // \xE2 starts each of the curly quotes.
    if ((has('\'') || has('\xE2')) && !has('"') && !text.starts_with('#')) {
      drop_other_quotes(row, name_);
    }
    const bool has_separator = row.cells.size() > 1 && separator_ != split_at_spaces;
    while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
    if (!row.cells.empty()) return row;
    if (has_separator) hollow_lines_.push_back(row.line);
  }
  return std::nullopt;
}

std::vector<TableRow> TableReader::all_rows() {
  std::vector<TableRow> rows;
  while (auto row = next()) rows.push_back(std::move(*row));
  return rows;
}

TableRow TableReader::split_row() {
  constexpr unsigned char options = CSV_REPALL_NL | CSV_EMPTY_IS_NULL;
  csv_parser parser{};
  csv_init(&parser, options | CSV_STRICT);
  const std::unique_ptr<csv_parser, decltype(&csv_free)> release(&parser, csv_free);
  csv_set_delim(&parser, separator_ == one_column ? '\0' : separator_);  // Text has no zeros.

  SplitRow row{{}, separator_ == split_at_spaces};
  row.cells.reserve(last_width_);
  const auto feed = [&](std::size_t size) {
    position_ +=
        csv_parse(&parser, &text_[position_], size, SplitRow::add_cell, SplitRow::end, &row);
  };
  const Index first_line = line_;
  for (; !row.is_complete; ++line_) {
    if (position_ == text_.size()) {
      throw input_error("{}: line {}: a quote is not closed", name_, first_line);
    }
    const std::size_t end = text_.find('\n', position_) + 1;
    for (feed(end - position_); position_ < end; feed(end - position_)) {
      if (csv_error(&parser) != CSV_EPARSE) throw std::bad_alloc();
      if (parser.quoted != 0) {
        throw input_error(
            "{}: line {}: text follows a closing quote; write a quote within quotes twice", name_,
            line_);
      }
      // Inside a cell without quotes, as in 12" record, a quote is a letter.
      csv_set_opts(&parser, options);
      feed(1);
      csv_set_opts(&parser, options | CSV_STRICT);
    }
  }
  last_width_ = row.cells.size();
  if (last_width_ > most_cells_a_row) {
    throw input_error("{}: line {}: has more cells than the limit of {}", name_, first_line,
                      most_cells_a_row);
  }
  return {first_line, std::move(row.cells)};
}

double NumberReader::read(const TableRow& row, std::size_t column) {
  const std::string& cell = row.cells[column];
  const auto place = [&] {
    return fmt::format("{}: line {}, column {}: {}", name_, row.line, column + 1, excerpt(cell));
  };
  std::optional<double> value = parse_real(cell);
  if (const std::size_t comma = value ? cell.npos : cell.find(','); comma != cell.npos) {
    std::string with_point = cell;
    with_point[comma] = '.';
    value = parse_real(with_point);
    if (value && first_comma_.empty()) first_comma_ = place();
    has_decimal_comma_ |=
        value && (cell.size() != comma + 4 || std::abs(*value) < 1 || std::abs(*value) >= 1000);
  }
  if (!value) throw input_error("{} is {}", place(), cell.empty() ? "empty" : "not a number");
  has_decimal_point_ = has_decimal_point_ || cell.find('.') != cell.npos;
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
