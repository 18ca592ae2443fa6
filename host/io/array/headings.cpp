#include "io/array/headings.hpp"
#include <algorithm>
#include <array>
#include <cctype>
#include "io/text.hpp"

namespace taskdict {
namespace {

/// image_id or ImageId, but not acid.
bool ends_in_id(std::string_view heading) {
  if (heading.size() < 3 || lower_case(heading.substr(heading.size() - 2)) != "id") return false;
  const auto before = static_cast<unsigned char>(heading[heading.size() - 3]);
  return std::string_view("_ -.").find(before) != std::string_view::npos ||
         (std::islower(before) != 0 && heading[heading.size() - 2] == 'I');
}

}  // namespace

std::string heading_key(std::string_view heading) {
  std::string key = lower_case(heading);
  std::erase_if(key, [](char c) { return is_space(c) || c == '_' || c == '-' || c == '#'; });
  return key;
}

std::span<const std::string_view> label_headings() {
  static constexpr auto keys = std::to_array<std::string_view>(
      {"label", "labels", "class", "classname", "category", "target"});
  return keys;
}

ColumnRole role_of(std::string_view heading) {
  constexpr auto names =
      std::to_array<std::string_view>({"id", "ids", "index", "idx", "name", "rownames", "sample",
                                       "sampleid", "uuid", "file", "filename", "path", "filepath"});
  const std::string key = heading_key(heading);
  if (std::ranges::count(label_headings(), key) > 0) return ColumnRole::label;
  const bool is_name =
      std::ranges::count(names, key) > 0 || key.starts_with("unnamed:") || ends_in_id(heading);
  return is_name ? ColumnRole::name : ColumnRole::feature;
}

bool counts_from(Index first, std::span<const std::string> cells) {
  return std::ranges::all_of(
      cells, [&](const std::string& cell) { return cell == std::to_string(first++); });
}

std::vector<Index> feature_columns(std::span<const std::string> headings, Index width) {
  std::vector<Index> columns;
  for (const ColumnRole wanted : {ColumnRole::feature, ColumnRole::label, ColumnRole::name}) {
    for (Index j = 0; j < width; ++j) {
      if (headings.empty() || role_of(headings[j]) == wanted) columns.push_back(j);
    }
    if (!columns.empty()) break;
  }
  return columns;
}

}  // namespace taskdict
