#include <map>
#include <set>

#include "core/error.hpp"
#include "io/array/matrix_source.hpp"
#include "io/dataset/feature_set.hpp"
#include "io/dataset/label_names.hpp"
#include "io/dataset/label_table.hpp"
#include "io/dataset/labels.hpp"
#include "io/text.hpp"

namespace taskdict {
namespace {

using KnownClasses = std::map<std::string, int>;

/// A line is a class, or its number in the list and then the class.
std::string class_on(const TableRow& row, const KnownClasses& known, const Path& file) {
  const std::string& first = row.cells[0];
  if (row.cells.size() == 2 && parse_integer<Index>(first)) return row.cells[1];
  if (row.cells.size() > 1) {
    throw input_error("{}: line {}: has {} cells, but the list must have a class a line",
                      file.string(), row.line, row.cells.size());
  }
  const std::size_t gap = first.find_first_of(" \t");
  const bool is_numbered =
      gap != first.npos && !known.contains(first) && parse_integer<Index>(first.substr(0, gap));
  return is_numbered ? std::string(trim(first.substr(gap))) : first;
}

std::vector<std::string> read_class_list(const Path& file, const KnownClasses& known) {
  if (MatrixSource(file).format != MatrixSource::text) return read_labels(file);
  const std::vector<TableRow> rows = TableReader(file, TableReader::one_column).all_rows();
  const auto is_known = [&](const std::string& cell) { return known.contains(cell); };
  const auto layout = find_label_layout(rows, file);
  if (layout && layout->first_row > 0 &&
      std::ranges::none_of(rows[layout->first_row - 1].cells, is_known)) {
    return read_labels(file);
  }
  if (rows.empty()) throw input_error("{}: lists no classes", file.string());
  std::vector<std::string> classes(rows.size());
  std::ranges::transform(rows, classes.begin(),
                         [&](const TableRow& row) { return class_on(row, known, file); });
  return classes;
}

KnownClasses numbered_names(const TargetSet& targets, const std::string& source) {
  if (targets.labels.empty()) {
    throw input_error("{}: lists classes, but the samples have no labels", source);
  }
  KnownClasses known;
  for (int label = 0; const std::string& name : targets.names) known[name] = label++;
  return known;
}

}  // namespace

std::vector<std::string> listed_classes(const TargetSet& targets, const Path& file) {
  std::vector<std::string> names =
      read_class_list(file, numbered_names(targets.without_unused_names(), file.string()));
  for (std::string& name : names) name = plain_name(name);
  return names;
}

std::vector<Index> samples_labelled(const TargetSet& targets, const std::vector<std::string>& names,
                                    const std::string& source) {
  const TargetSet used = targets.without_unused_names();
  const KnownClasses known = numbered_names(used, source);

  std::set<int> listed;
  std::vector<std::string> unknown;
  for (const std::string& name : names) {
    if (const auto found = known.find(plain_name(name)); found != known.end()) {
      listed.insert(found->second);
    } else {
      unknown.push_back(excerpt(name));
    }
  }
  if (!unknown.empty()) {
    throw input_error("{}: no sample is labelled {}; the labels are {}", source,
                      short_list(unknown), short_list(used.names));
  }

  std::vector<Index> samples;
  for (Index i = 0; i < std::ssize(used.labels); ++i) {
    const auto is_listed = [&](int label) { return listed.contains(label); };
    if (std::ranges::any_of(used.labels[i], is_listed)) samples.push_back(i);
  }
  return samples;
}

std::vector<Index> samples_of_classes(const TargetSet& targets, const Path& file) {
  return samples_labelled(targets, listed_classes(targets, file), file.string());
}

}  // namespace taskdict
