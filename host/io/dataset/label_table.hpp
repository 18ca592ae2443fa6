// Tables and .cla files that give samples their labels.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/bytes.hpp"
#include "io/table.hpp"

namespace taskdict {

/// Whether a shape is a transformed copy, and of what.
struct Provenance {
  std::string source;          ///< The mesh that this is a copy of; empty if none is known.
  std::string transformation;  ///< Empty for a shape as it was made.
  int strength = 0;            ///< 0 if none is known.
};

/// Where a data set's own split puts a sample.
enum class SplitPart { none, train, validation, test };

/// From a word such as "train", "Val" or "testing".
SplitPart split_part(std::string_view word);

struct LabelledName {
  std::string name;  ///< A file or an id; empty if the table has no such column.
  std::string label;
  Provenance provenance = {};
  SplitPart part = SplitPart::none;
};

struct LabelLayout {
  std::size_t first_row = 0;  ///< The first below the titles and the header.
  std::size_t width = 2;
  std::optional<std::size_t> name_column;
  std::size_t label_column = 1;
  std::optional<std::size_t> split_column = std::nullopt;
  std::optional<std::size_t> source_column = std::nullopt;
  std::optional<std::size_t> transformation_column = std::nullopt;
  std::optional<std::size_t> strength_column = std::nullopt;
};

/// Finds the columns from a header that names the labels, or else from a column of shape files
/// beside one other. Nothing if there is neither.
std::optional<LabelLayout> find_label_layout(const std::vector<TableRow>& rows, const Path& path);

/// Refuses a row with an empty name, with cells beyond the layout's width, or, unless
/// `may_lack_label`, with an empty label.
std::vector<LabelledName> labelled_names(const std::vector<TableRow>& rows,
                                         const LabelLayout& layout, const Path& path,
                                         bool may_lack_label = false);

/// Refuses rows of several cells where no layout was found, except that outside .csv files commas
/// separate the several labels of one sample.
void require_label_list(const std::vector<TableRow>& rows, char separator, const Path& path);

/// Reads a table that must have both names and labels, and may have the columns `split`, `source`,
/// `transformation` and `strength`.
std::vector<LabelledName> read_file_labels(const Path& path);

/// By its name.
bool is_cla_file(const Path& path);

/// The models of a Princeton classification file, as listed, each with the class that lists it.
std::vector<LabelledName> read_cla(const Path& path);

}  // namespace taskdict
