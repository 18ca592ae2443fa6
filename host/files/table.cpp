#include "files/table.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "files/text.hpp"

namespace taskdict {
namespace {

/// A comma comes last, since it may be a decimal mark beside any of the others.
constexpr std::string_view separators = "\t;|,";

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
  return best;
}

}  // namespace

TableReader::TableReader(const Path& path, Fallback fallback)
    : name_(path), text_(read_text(path) + '\n'), separator_(find_separator(text_, fallback)) {
  // Excel's own way to state the separator.
  if (text_.starts_with("sep=") && text_.find('\n') == 5) {
    separator_ = text_[4];
    position_ = 5;
  }
}

std::optional<TableRow> TableReader::next() {
  while (position_ < text_.size()) {
    TableRow row{line_, {}};
    do {
      row.cells.push_back(read_cell());
    } while (text_[position_++] != '\n');
    ++line_;
    while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
    if (!row.cells.empty()) return row;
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
  const std::size_t start = position_;
  while (!at_end_of_cell()) ++position_;
  return std::string(trim(std::string_view(text_).substr(start, position_ - start)));
}

std::string TableReader::read_quoted() {
  std::string cell;
  while (true) {
    const std::size_t close = text_.find('"', ++position_);
    if (close == text_.npos) throw InputError("{}: line {}: a quote is not closed", name_, line_);
    cell.append(text_, position_, close - position_);
    position_ = close + 1;
    if (text_[position_] != '"') break;
    cell += '"';
  }
  if (separator_ != split_at_spaces) skip_padding();
  if (!at_end_of_cell()) {
    throw InputError("{}: line {}: text follows a closing quote; write a quote within quotes twice",
                     name_, line_);
  }
  line_ += std::ranges::count(cell, '\n');
  return std::string(trim(cell));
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
