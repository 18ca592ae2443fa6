// A line is a sample:
//
//   label,label qid:query index:value index:value # comment
//
// It may have any number of labels and values, and needs no query.
#include "io/array/libsvm.hpp"

#include <map>

#include "io/limits.hpp"
#include "io/number_reader.hpp"
#include "io/scanner.hpp"
#include "io/text.hpp"

namespace taskdict {
namespace {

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
