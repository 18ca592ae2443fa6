#include "io/dataset/labels.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "io/array/matrix_file.hpp"
#include "io/array/matrix_source.hpp"
#include "io/dataset/cla.hpp"
#include "io/dataset/label_table.hpp"
#include "io/text.hpp"

namespace taskdict {
namespace {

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
    for (const auto& [id, label, provenance] : models) {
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

}  // namespace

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
    const auto [numbers, names, hollow_lines] =
        read_array<double>(source, Wanted::numbers_or_names);
    return names.empty() ? numeric_labels(numbers, source) : names;
  }
  auto labels = is_cla_file(source) ? cla_labels(source) : text_labels(source);
  if (labels.empty()) throw input_error("{}: holds no labels", source);
  return labels;
}

}  // namespace taskdict
