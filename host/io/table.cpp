#include "io/table.hpp"

#include <algorithm>
#include <array>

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
}

std::optional<TableRow> TableReader::next() {
  while (position_ < text_.size()) {
    TableRow row{line_, {}};
    do {
      if (row.cells.size() == most_cells_a_row) {
        throw input_error("{}: line {}: has more cells than the limit of {}", name_, line_,
                          most_cells_a_row);
      }
      row.cells.push_back(read_cell());
    } while (text_[position_++] != '\n');
    ++line_;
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

/// Stops at the separator or line end that follows the cell.
std::string TableReader::read_cell() {
  skip_padding();
  if (text_[position_] == '"') return read_quoted();
  if (auto cell = read_loosely_quoted()) return std::move(*cell);
  const std::size_t start = position_;
  while (!at_end_of_cell()) ++position_;
  return std::string(trim(std::string_view(text_).substr(start, position_ - start)));
}

std::string TableReader::read_quoted() {
  std::string cell;
  while (true) {
    const std::size_t close = text_.find('"', ++position_);
    if (close == text_.npos) throw input_error("{}: line {}: a quote is not closed", name_, line_);
    cell.append(text_, position_, close - position_);
    position_ = close + 1;
    if (text_[position_] != '"') break;
    cell += '"';
  }
  if (separator_ != split_at_spaces) skip_padding();
  if (!at_end_of_cell()) {
    throw input_error(
        "{}: line {}: text follows a closing quote; write a quote within quotes twice", name_,
        line_);
  }
  line_ += std::ranges::count(cell, '\n');
  return std::string(trim(cell));
}

/// These marks may be letters of a name, so they quote only if they enclose a whole cell.
std::optional<std::string> TableReader::read_loosely_quoted() {
  constexpr std::size_t longest = 1000;
  static constexpr auto marks = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"'", "'"}, {"‘", "’"}, {"“", "”"}, {"„", "“"}, {"”", "”"}});
  const std::size_t start = position_;
  if (text_[start] != '\'' && text_[start] != marks[1].first[0]) return std::nullopt;
  std::string_view line = std::string_view(text_).substr(start, longest);
  line = line.substr(0, line.find('\n'));
  for (const auto& [open, close] : marks) {
    const std::size_t end = line.starts_with(open) ? line.find(close, open.size()) : line.npos;
    if (end == line.npos) continue;
    position_ = start + end + close.size();
    if (separator_ != split_at_spaces) skip_padding();
    if (at_end_of_cell()) return std::string(trim(line.substr(open.size(), end - open.size())));
  }
  position_ = start;
  return std::nullopt;
}

bool TableReader::at_end_of_cell() const {
  const char letter = text_[position_];
  return letter == '\n' || letter == separator_ ||
         (separator_ == split_at_spaces && letter == '\t');
}

void TableReader::skip_padding() {
  while (text_[position_] == ' ' || (text_[position_] == '\t' && separator_ != '\t')) ++position_;
}

}  // namespace taskdict
