// Rows meet their labels by name, where both have one.
#pragma once

#include <span>
#include <string>
#include <vector>
#include "core/targets.hpp"

namespace taskdict {

/// The targets in the order of the rows of `matrix`, for which `row_names` holds any number of
/// columns of names. Where either side has none, or merely counts its rows, they stay as they are.
///
/// A name finds its equal; failing that the path that shares most of its end, whatever the
/// extensions; and a shape file m12.off finds 12. Throws InputError, which starts with `source`,
/// for a row with no match or with several.
TargetSet matched_to_rows(TargetSet targets, std::span<const std::vector<std::string>> row_names,
                          const std::string& source, const std::string& matrix);

}  // namespace taskdict
