#include "io/dataset/labels.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/error.hpp"
#include "io/array/matrix_file.hpp"
#include "io/dataset/label_table.hpp"
#include "io/text.hpp"

namespace taskdict {
namespace {

/// A key whose plain order is the natural one.
std::tuple<double, std::string, std::string_view> natural_key(std::string_view name) {
  if (const auto number = parse_real(name); number && std::isfinite(*number)) {
    return {*number, "", name};
  }
  constexpr std::size_t run_width = 20;
  std::string padded;
  for (std::size_t i = 0; i < name.size();) {
    const std::size_t run = std::min(name.find_first_not_of("0123456789", i), name.size()) - i;
    if (run > 0 && run < run_width) padded.append(run_width - run, '0');
    padded += name.substr(i, std::max<std::size_t>(run, 1));
    i += std::max<std::size_t>(run, 1);
  }
  return {HUGE_VAL, padded, name};
}

std::vector<std::string> labels_of(const std::vector<LabelledName>& entries) {
  std::vector<std::string> labels(entries.size());
  std::ranges::transform(entries, labels.begin(), &LabelledName::label);
  return labels;
}

/// SHREC numbers its models by their rows. Princeton's rows follow the .cla file.
std::vector<std::string> cla_labels(const Path& path) {
  const std::vector<LabelledName> models = read_cla(path);
  for (const Index first_id : {0, 1}) {
    std::vector<std::string> labels(models.size());
    for (const auto& [id, label, provenance, part] : models) {
      const Index row = parse_integer<int>(id).value_or(-1) - first_id;
      if (row >= 0 && row < std::ssize(labels)) labels[row] = label;
    }
    if (std::ranges::count(labels, std::string()) == 0) return labels;
  }
  return labels_of(models);
}

std::vector<std::string> text_labels(const Path& path) {
  TableReader table(path, TableReader::one_column);
  const std::vector<TableRow> rows = table.all_rows();
  if (const auto layout = find_label_layout(rows, path)) {
    return labels_of(labelled_names(rows, *layout, path));
  }
  require_label_list(rows, table.separator(), path);
  std::vector<std::string> labels;
  for (const auto& [line, cells] : rows) {
    labels.push_back(cells[0]);
    for (std::size_t j = 1; j < cells.size(); ++j) labels.back() += "," + cells[j];
  }
  return labels;
}

void require_indicators(const Matrix<double>& matrix, const std::string& source) {
  for (Index i = 0; i < matrix.size(); ++i) {
    const double value = matrix.data()[i];
    if (value == 0 || std::abs(value) == 1) continue;
    throw input_error(
        "{}: row {}, column {} (counting from 1) is {}, but a matrix of labels holds 0 and 1; "
        "class numbers must be one column, and a sample's several labels have commas between them",
        source, i / matrix.cols() + 1, i % matrix.cols() + 1, value);
  }
}

bool has_sample_columns(const Matrix<double>& matrix, FeatureShape shape) {
  if (matrix.rows() == shape.rows) return false;
  if (matrix.cols() == shape.rows) return true;
  if (matrix.rows() == shape.cols) return false;
  return matrix.cols() == shape.cols || matrix.cols() > matrix.rows();
}

}  // namespace

bool in_natural_order(std::string_view a, std::string_view b) {
  return natural_key(a) < natural_key(b);
}

TargetSet number_labels(const NamedLabels& samples, const std::vector<std::string>& further_names) {
  std::map<std::string_view, int> numbers;
  for (const std::string& name : further_names) numbers.try_emplace(name);
  for (const auto& names : samples) {
    for (const std::string& name : names) numbers.try_emplace(name);
  }
  TargetSet targets{TargetKind::classes, {}, {}, {}};
  std::map<std::string, int> distinct;
  for (const auto& [name, number] : numbers) distinct.try_emplace(composed(name));
  for (const auto& [name, number] : distinct) targets.names.push_back(name);
  std::ranges::sort(targets.names, in_natural_order);
  for (int label = 0; const std::string& name : targets.names) distinct[name] = label++;
  for (auto& [name, number] : numbers) number = distinct[composed(name)];

  for (const auto& names : samples) {
    std::vector<int>& own = targets.labels.emplace_back();
    for (const std::string& name : names) own.push_back(numbers[name]);
    std::ranges::sort(own);
    own.erase(std::unique(own.begin(), own.end()), own.end());
    if (own.size() != 1) targets.kind = TargetKind::label_sets;
  }
  return targets;
}

TargetSet number_labels(const std::vector<std::string>& classes) {
  NamedLabels samples;
  for (const std::string& name : classes) samples.push_back({name});
  return number_labels(samples);
}

std::vector<std::string> with_label_case(std::vector<std::string> labels, LabelCase rule,
                                         const std::string& source) {
  for (std::string& label : labels) label = composed(label);
  if (rule == LabelCase::distinct) return labels;
  std::map<std::string, std::map<std::string, Index>> spellings;
  for (const std::string& label : labels) ++spellings[case_folded(label)][label];
  std::map<std::string, std::string> commonest;
  std::vector<std::string> clashes;
  for (const auto& [folded, counts] : spellings) {
    commonest[folded] =
        std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })->first;
    if (counts.size() == 1) continue;
    std::string& clash = clashes.emplace_back();
    for (const auto& [name, count] : counts)
      clash += (clash.empty() ? "" : " and ") + excerpt(name);
  }
  if (clashes.empty()) return labels;
  if (rule == LabelCase::refuse) {
    throw input_error(
        "{}: some labels differ only in letter case: {}. Set data.label_case to \"same\" if they "
        "are one class, or to \"distinct\" if they are not",
        source, short_list(clashes));
  }
  for (std::string& label : labels) label = commonest[case_folded(label)];
  return labels;
}

TargetSet with_label_case(TargetSet targets, LabelCase rule, const std::string& source) {
  if (with_label_case(targets.names, rule, source) == targets.names) return targets;
  std::vector<std::string> all = targets.names;  // Some may have no sample.
  for (const std::vector<int>& own : targets.labels) {
    for (const int label : own) all.push_back(targets.names[label]);
  }
  all = with_label_case(std::move(all), rule, source);
  all.resize(targets.names.size());
  NamedLabels samples;
  for (const std::vector<int>& own : targets.labels) {
    std::vector<std::string>& names = samples.emplace_back();
    for (const int label : own) names.push_back(all[label]);
  }
  TargetSet merged = number_labels(samples, all);
  merged.samples = std::move(targets.samples);
  return merged;
}

std::vector<std::string> parts_of(std::span<const std::string> cells, std::string_view marks) {
  std::vector<std::string> parts;
  for (const std::string_view cell : cells) {
    for (std::size_t start = 0; start < cell.size();) {
      const std::size_t end = std::min(cell.find_first_of(marks, start), cell.size());
      const std::string_view part = trim(cell.substr(start, end - start));
      if (!part.empty()) parts.push_back(plain_name(part));
      start = end + 1;
    }
  }
  return parts;
}

std::string plain_name(std::string_view name) {
  const auto number = parse_real(name);
  const bool is_whole = number && *number == std::trunc(*number) && std::abs(*number) < 0x1p53;
  if (!is_whole || name.find('.') == name.npos) return composed(name);
  return std::to_string(static_cast<Index>(*number));
}

std::vector<std::string> numeric_labels(const Matrix<double>& numbers, const std::string& source) {
  if (numbers.rows() > 1 && numbers.cols() > 1) {
    throw input_error("{}: labels must be one row or one column, but this is {} x {}", source,
                      numbers.rows(), numbers.cols());
  }
  std::vector<std::string> labels;
  for (const double number : numbers.values()) {
    if (std::abs(number) >= 0x1p53) {
      throw input_error(
          "{}: label {} is too large to tell from its neighbours; save labels as text", source,
          number);
    }
    labels.push_back(fmt::format("{}", number + 0.0));  // The sum turns −0 into 0.
  }
  return labels;
}

std::vector<std::string> read_labels(const std::string& source) {
  if (MatrixSource(source).format != MatrixSource::text) {
    const auto [numbers, names, notes] = read_array<double>(source, Wanted::numbers_or_names);
    return names.empty() ? numeric_labels(numbers, source) : names;
  }
  auto labels = is_cla_file(source) ? cla_labels(source) : text_labels(source);
  if (labels.empty()) throw input_error("{}: holds no labels", source);
  return labels;
}

TargetSet stored_labels(const std::vector<std::string>& labels, const std::string& source) {
  NamedLabels samples;
  for (const std::string& label : labels) samples.push_back(parts_of({&label, 1}, ","));
  const bool has_sets = std::ranges::any_of(samples, [](auto& own) { return own.size() > 1; });
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (samples[i].empty() && !has_sets) {
      throw input_error("{}: sample {} (counting from 1) has no label", source, i + 1);
    }
    if (labels[i].find('\n') != std::string::npos) {
      throw input_error("{}: the label of sample {} (counting from 1) has two lines", source,
                        i + 1);
    }
  }
  return number_labels(samples);
}

TargetSet read_label_matrix(const std::string& source, FeatureShape shape) {
  auto [matrix, names, notes] = read_array<double>(source, Wanted::numbers_or_names);
  if (matrix.size() == 0) return stored_labels(names, source);
  const auto with_names = [&row_names = notes.row_names](TargetSet targets) {
    if (!row_names.empty() && std::ssize(row_names.back()) == targets.size())
      targets.samples = row_names.back();
    return targets;
  };
  if (matrix.rows() == 1 || matrix.cols() == 1)
    return with_names(number_labels(numeric_labels(matrix, source)));
  require_indicators(matrix, source);
  std::vector<std::string> column_names = notes.headings;
  if (has_sample_columns(matrix, shape)) {
    matrix = matrix.transposed();
    column_names.clear();
    notes.row_names.clear();
  }
  if (std::ssize(column_names) != matrix.cols()) {
    column_names.resize(matrix.cols());
    for (Index j = 0; j < matrix.cols(); ++j) column_names[j] = std::to_string(j);
  }

  NamedLabels samples(matrix.rows());
  for (Index i = 0; i < matrix.rows(); ++i) {
    for (Index j = 0; j < matrix.cols(); ++j) {
      if (matrix(i, j) == 1) samples[i].push_back(column_names[j]);
    }
  }
  return with_names(number_labels(samples, column_names));
}

}  // namespace taskdict
