#include "io/array/text_matrix.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <set>
#include "core/error.hpp"
#include "io/array/headings.hpp"
#include "io/compression.hpp"
#include "io/scanner.hpp"
#include "io/table.hpp"
#include "io/text.hpp"

namespace taskdict {
namespace {

bool is_heading(const TableRow& row, char separator) {
  if (row.cells[0].starts_with('#')) return is_comment(row);
  // Beside a name, pandas numbers the columns that have none: `,0,1` or `id,0,1,label`.
  const auto has_role = [](const std::string& cell) {
    return role_of(cell) != ColumnRole::feature;
  };
  const auto rest = std::span(row.cells).subspan(1);
  const bool numbers_rest = rest.size() > (row.cells[0].empty() ? 0 : 1) && counts_from(0, rest);
  if (!is_meant_as_number(row.cells[0]) && numbers_rest) return true;
  const std::size_t keys = std::ranges::count_if(row.cells, has_role);
  if (keys > 0 && (role_of(row.cells[0]) == ColumnRole::name ||
                   counts_from(0, std::span(row.cells).first(row.cells.size() - keys))))
    return true;
  // Splitting at spaces turns the date in a title into a cell.
  if (separator == TableReader::split_at_spaces && row.cells.size() > 1) {
    return !is_meant_as_number(row.cells[0]) &&
           !std::all_of(row.cells.begin() + 1, row.cells.end(), is_meant_as_number);
  }
  return std::ranges::none_of(row.cells, is_meant_as_number);
}

/// Columns may be named by wavelengths or years, beside a label's heading or pandas' empty one.
bool is_heading_of_numbers(const TableRow& row) {
  return row.cells.size() > 1 &&
         (row.cells[0].empty() || std::ranges::any_of(row.cells, [](const std::string& cell) {
            return role_of(cell) != ColumnRole::feature;
          }));
}

/// Whether the first row runs as such names do, and no other does: in five or more even steps, or
/// in ten or more that all go one way.
bool starts_with_a_scale(const Matrix<double>& table) {
  const auto runs = [&](Index i, bool evenly) {
    const double step = table(i, 1) - table(i, 0);
    for (Index j = 1; j < table.cols(); ++j) {
      const double ratio = (table(i, j) - table(i, j - 1)) / step;
      if (!(evenly ? std::abs(ratio - 1) < 1e-6 : ratio > 0 && std::isfinite(ratio))) return false;
    }
    return true;
  };
  const auto runs_alone = [&](bool evenly) {
    return runs(0, evenly) && std::ranges::none_of(numbers_between(1, table.rows()),
                                                   [&](Index i) { return runs(i, evenly); });
  };
  return table.rows() > 1 &&
         ((table.cols() > 5 && runs_alone(true)) || (table.cols() > 10 && runs_alone(false)));
}

std::string ragged_fault(const TableRow& row, const TableRow& model, char separator,
                         const Path& path) {
  const bool may_be_decimals = separator == ',' && row.cells.size() + model.cells.size() == 3;
  return fmt::format("{}: line {} ends at column {}, but line {} at column {}{}", path.string(),
                     row.line, row.cells.size(), model.line, model.cells.size(),
                     may_be_decimals ? decimal_comma_advice : "");
}

/// The cells of the last row above the data, unless that is a title. numpy.savetxt puts # before
/// them, but between spaces they cannot be told from a comment.
std::vector<std::string> headings_in(const std::optional<TableRow>& header, const TableRow& first,
                                     char separator) {
  if (!header) return {};
  std::vector<std::string> cells = header->cells;
  const bool is_spaced = separator == TableReader::split_at_spaces;
  const bool may_be_wider = !is_spaced && !is_comment(*header);
  if (is_comment(*header)) {
    if (is_spaced) return {};
    cells[0] = std::string(trim(std::string_view(cells[0]).substr(1)));
  }
  // R gives its row names no heading, and not even an empty one.
  if (cells.size() > 1 && cells.size() + 1 == first.cells.size() &&
      (!is_meant_as_number(first.cells[0]) || (!is_spaced && first.cells[0] == "1")))
    cells.insert(cells.begin(), "");
  if (cells.size() < first.cells.size() || (cells.size() > first.cells.size() && !may_be_wider))
    return {};
  return cells;
}

/// Reads a table's rows into numbers. A column with a heading may hold anything, since it may never
/// be wanted; and so may the first, which may name the rows.
class ColumnReader {
 public:
  ColumnReader(std::vector<std::string> headings, const TableRow& widest, char separator,
               const Path& path)
      : widest_(widest), separator_(separator), path_(path), numbers_(path) {
    notes_.headings = std::move(headings);
    notes_.faults.resize(std::max(widest.cells.size(), notes_.headings.size()));
    texts_[0];
    for (std::size_t j = 0; j < notes_.headings.size(); ++j) {
      if (role_of(notes_.headings[j]) != ColumnRole::feature) texts_[j];
    }
  }

  void add(const TableRow& row) {
    const std::size_t width = notes_.faults.size();
    if (row.cells.size() > width || (row.cells.size() < width && notes_.headings.empty()))
      throw InputError(ragged_fault(row, widest_, separator_, path_));
    for (auto& [j, cells] : texts_) cells.push_back(j < row.cells.size() ? row.cells[j] : "");
    for (std::size_t j = 0; j < width; ++j)
      values_.push_back(notes_.faults[j].empty() ? number(row, j) : 0);
  }

  Array<double> finish() && {
    numbers_.require_one_meaning();
    const Index width = std::ssize(notes_.faults);
    Array<double> table = {{std::ssize(values_) / width, width, std::move(values_)}};
    const bool drops_first = width > 1 && first_names_rows();
    std::ptrdiff_t best_rank = std::ssize(label_headings());
    for (auto& [j, cells] : texts_) {
      const std::string heading = notes_.headings.empty() ? "" : notes_.headings[j];
      const auto rank =
          std::ranges::find(label_headings(), heading_key(heading)) - label_headings().begin();
      if (rank < best_rank) table.labels = cells;
      best_rank = std::min(best_rank, rank);
      if (role_of(heading) == ColumnRole::name || (j == 0 && drops_first))
        notes_.row_names.push_back(std::move(cells));
    }
    if (drops_first) {
      table.numbers =
          table.numbers.transposed().select_rows(numbers_between(1, width)).transposed();
      notes_.faults.erase(notes_.faults.begin());
      if (!notes_.headings.empty()) notes_.headings.erase(notes_.headings.begin());
    }
    table.notes = std::move(notes_);
    return table;
  }

 private:
  double number(const TableRow& row, std::size_t j) {
    try {
      if (j >= row.cells.size()) throw InputError(ragged_fault(row, widest_, separator_, path_));
      return numbers_.read(row, j);
    } catch (const InputError& error) {
      const bool is_first_row = values_.size() < notes_.faults.size();
      if (notes_.headings.empty() && is_first_row && !notes_.faults[0].empty())
        throw InputError(notes_.faults[0]);
      if (notes_.headings.empty() && j > 0) throw;
      notes_.faults[j] = error.what();
      return 0;
    }
  }

  /// If its heading is empty, or it holds different words under none that tells its role.
  bool first_names_rows() const {
    if (!notes_.headings.empty()) {
      if (notes_.headings[0].empty()) return true;
      if (role_of(notes_.headings[0]) != ColumnRole::feature) return false;
    }
    const std::vector<std::string>& cells = texts_.at(0);
    const auto is_word = [](const std::string& cell) {
      return !cell.empty() && !parse_real(cell) &&
             cell.find_first_not_of("0123456789+-.,") != cell.npos;
    };
    return cells.size() > 1 && std::ranges::all_of(cells, is_word) &&
           std::set<std::string_view>(cells.begin(), cells.end()).size() == cells.size();
  }

  const TableRow& widest_;
  char separator_;
  const Path& path_;
  NumberReader numbers_;
  TableNotes notes_;
  std::vector<double> values_;
  std::map<std::size_t, std::vector<std::string>>
      texts_;  // Of the columns that may be names or labels.
};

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
  std::optional<Index> stated_first_index;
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
  for (const auto& [word, base] : {std::pair("zero", 0), {"one", 1}}) {
    if (text.substr(0, preamble).find(fmt::format("# Column indices are {}-based", word)) ==
        text.npos)
      continue;
    rows.stated_first_index = base;
    rows.first_index = std::min<Index>(rows.first_index, base);
  }
  return rows;
}

}  // namespace

Array<double> decode_text_matrix(std::string text, const Path& path) {
  TableReader table(std::move(text), path, TableReader::split_at_spaces);
  std::optional<TableRow> header;
  std::optional<TableRow> row;
  while ((row = table.next())) {
    const bool has_header =
        header && !is_comment(*header) && header->cells.size() + 1 >= row->cells.size();
    if (!is_heading(*row, table.separator()) && (has_header || !is_heading_of_numbers(*row))) break;
    header = row;
  }
  if (!row) throw input_error("{}: holds no numbers", path.string());

  const TableRow first = *row;
  std::vector<std::string> headings = headings_in(header, first, table.separator());
  const TableRow& widest = headings.size() > first.cells.size() ? *header : first;
  const bool may_be_header =
      headings.empty() && first.cells.size() > 1 && counts_from(0, first.cells);
  ColumnReader columns(std::move(headings), widest, table.separator(), path);
  Index last_line = 0;
  for (; row; row = table.next()) {
    if (is_comment(*row)) continue;
    columns.add(*row);
    last_line = row->line;
  }
  Array<double> array = std::move(columns).finish();
  // Pairs and indicators often start with 0, 1.
  const auto is_fraction = [](double x) { return x != std::trunc(x); };
  if (may_be_header && last_line > first.line &&
      (first.cells.size() > 2 || std::ranges::any_of(array.numbers.values(), is_fraction))) {
    throw input_error(
        "{}: line {}: 0, 1, 2 ... may be column names or data; remove the line if it is a header, "
        "and otherwise start it with 0.0",
        path.string(), first.line);
  }
  if (array.notes.headings.empty() && first.cells[0] != "0.0" &&
      starts_with_a_scale(array.numbers)) {
    throw input_error(
        "{}: line {}: {}, {} ... may be column names or data; remove the line if it is a header, "
        "and "
        "otherwise put one of words above it",
        path.string(), first.line, first.cells[0], first.cells[1]);
  }
  array.notes.hollow_lines = table.hollow_lines();
  std::erase_if(array.notes.hollow_lines,
                [&](Index line) { return line < first.line || line > last_line; });
  return array;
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
  Array<T> array = {std::move(matrix), std::move(sparse.labels)};
  array.notes.first_index = sparse.first_index;
  array.notes.stated_first_index = sparse.stated_first_index;
  return array;
}

template Array<float> decode_libsvm(std::string_view, const std::string&);
template Array<double> decode_libsvm(std::string_view, const std::string&);

}  // namespace taskdict
