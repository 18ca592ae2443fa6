#pragma once

#include <string>

#include "core/bytes.hpp"

namespace taskdict {

/// Call before the work. Throws InputError if `file` cannot be written, or if it holds something
/// and `overwrite` is false.
void check_output(const Path& file, bool overwrite);

/// One cell of a CSV file, quoted if it must be.
std::string csv_cell(const std::string& text);

}  // namespace taskdict
