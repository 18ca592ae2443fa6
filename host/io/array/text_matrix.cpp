#include "io/array/text_matrix.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/error.hpp"
#include "io/compression.hpp"
#include "io/scanner.hpp"
#include "io/table.hpp"
#include "io/text.hpp"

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

// In LIBSVM's format a line is a sample:
//
//   label,label qid:query index:value index:value # comment
//
// It may have any number of labels and values, and needs no query.

struct SparseEntry {
  Index index = 0;
  double value = 0;
};

struct SparseRows {
  std::vector<std::string> labels;
  std::vector<SparseEntry> entries;
  std::vector<Index> starts = {0};  ///< Of each row in `entries`, and then the end.
  Index first_index = 1;
  Index last_index = 0;
  Index line_of_last = 0;
};

bool is_pair(std::string_view word) {
  const std::size_t colon = word.find_first_not_of("0123456789");
  return colon > 0 && colon != word.npos && word[colon] == ':';
}

/// Gives each number the spelling that it first had, so that +1 and 1 are one class.
class LabelSpellings {
 public:
  std::string read(TextScanner& line) {
    std::string labels;
    // A space may follow a comma.
    for (bool more = true; more && !line.line().empty();) {
      const std::string_view rest = line.line();
      const std::size_t end = std::min(rest.find_first_of(", \t:"), rest.size());
      if (rest.substr(end).starts_with(':')) break;
      if (!labels.empty()) labels += ',';
      labels += spelling_of(rest.substr(0, end));
      more = rest.substr(end).starts_with(',');
      line.skip(end + (more ? 1 : 0));
    }
    return labels;
  }

 private:
  std::string_view spelling_of(std::string_view label) {
    constexpr double least_inexact = 0x1p53;
    const auto number = parse_real(label);
    if (!number || !(std::abs(*number) < least_inexact)) return label;
    return first_.try_emplace(*number, label).first->second;
  }

  std::map<double, std::string_view> first_;
};

SparseEntry read_pair(TextScanner& line) {
  const std::string_view word = line.word();
  if (!is_pair(word)) line.fail("expected LIBSVM's index:value, found {}", excerpt(word));
  const std::size_t colon = word.find(':');
  const auto index = parse_integer<int>(word.substr(0, colon));
  const auto value = parse_real(word.substr(colon + 1));
  if (!index) line.fail("the index of {} is past the limit of 2^31 - 1", excerpt(word));
  if (!value) line.fail("the value of {} is not a number", excerpt(word));
  return {*index, *value};
}

SparseRows read_sparse_rows(std::string_view text, const std::string& name) {
  SparseRows rows;
  LabelSpellings spellings;
  for (TextScanner line(text, name, '#'); line.next_line();) {
    rows.labels.push_back(spellings.read(line));
    if (line.line().starts_with("qid:")) line.word();
    while (!line.line().empty()) rows.entries.push_back(read_pair(line));

    const auto own = std::span(rows.entries).subspan(rows.starts.back());
    rows.starts.push_back(std::ssize(rows.entries));
    if (own.empty()) continue;
    std::ranges::sort(own, {}, &SparseEntry::index);
    const auto twice = std::ranges::adjacent_find(own, {}, &SparseEntry::index);
    if (twice != own.end()) line.fail("index {} has two values", twice->index);
    rows.first_index = std::min(rows.first_index, own.front().index);
    if (own.back().index > rows.last_index) {
      rows.last_index = own.back().index;
      rows.line_of_last = line.line_number();
    }
  }
  constexpr std::size_t preamble = 1000;
  if (text.substr(0, preamble).find("# Column indices are zero-based") != text.npos) {
    rows.first_index = 0;
  }
  return rows;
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

bool is_libsvm(std::string_view text) {
  constexpr int sample_size = 50;
  TextScanner lines(text, "", '#');
  int balance = 0;
  for (int seen = 0; seen < sample_size && lines.next_line();) {
    // One word may be a sample of zeros, a column of numbers, or a class such as 16:9.
    const std::string first(lines.word());
    if (lines.line().empty() && first.find(',') == first.npos) continue;
    int pairs = 0;
    while (!lines.line().empty()) pairs += is_pair(lines.word()) ? 1 : 0;
    balance += pairs >= (is_meant_as_number(first) ? 1 : 2) ? 1 : -1;
    ++seen;
  }
  return balance > 0;
}

template <class T>
Array<T> decode_libsvm(std::string_view text, const std::string& name) {
  SparseRows sparse = read_sparse_rows(text, name);
  const Index rows = std::ssize(sparse.labels);
  const Index cols = sparse.last_index + 1 - sparse.first_index;
  require_fillable(
      rows, cols, sparse.entries.size(),
      fmt::format("{}: line {} has index {}", name, sparse.line_of_last, sparse.last_index));
  Matrix<T> matrix(rows, cols);
  for (Index i = 0; i < rows; ++i) {
    for (Index k = sparse.starts[i]; k < sparse.starts[i + 1]; ++k) {
      const auto [index, value] = sparse.entries[k];
      matrix(i, index - sparse.first_index) = static_cast<T>(value);
    }
  }
  return {std::move(matrix), std::move(sparse.labels)};
}

template Array<float> decode_libsvm(std::string_view, const std::string&);
template Array<double> decode_libsvm(std::string_view, const std::string&);

}  // namespace taskdict
