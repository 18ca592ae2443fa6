#pragma once

#include <string>
#include <vector>

namespace taskdict {

/// One label for each sample, in order: from a text file with a label a line, the `label` column of
/// a table, a Princeton .cla file, or a row or column of numbers that `read_matrix` can read.
/// A .cla file gives them by id if its ids are 0 … n − 1 or 1 … n, and otherwise as listed.
std::vector<std::string> read_labels(const std::string& source);

}  // namespace taskdict
