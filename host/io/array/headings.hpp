// What the heading of a table's column says of it.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>
#include "contract/matrix_view.hpp"

namespace taskdict {

/// In lower case, and without spaces, dashes and the like: "File name" becomes "filename".
std::string heading_key(std::string_view heading);

/// The keys that head a column of labels, in order of preference.
std::span<const std::string_view> label_headings();

enum class ColumnRole {
  feature,
  name,   ///< Such as `id`, `file`, `image_id` or pandas' `Unnamed: 0`.
  label,  ///< One of the `label_headings`.
};

ColumnRole role_of(std::string_view heading);

/// Whether these are `first`, `first` + 1 and so on.
bool counts_from(Index first, std::span<const std::string> cells);

/// The positions of the features among `width` columns, which have these headings or none. A table
/// of nothing but names and labels gives its labels.
std::vector<Index> feature_columns(std::span<const std::string> headings, Index width);

}  // namespace taskdict
