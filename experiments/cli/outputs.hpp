#pragma once

#include <string>

#include "cli/arguments.hpp"
#include "core/bytes.hpp"

namespace taskdict {

/// Call before the work. Throws InputError if `file` cannot be written, or if it holds something
/// and `overwrite` is false.
void check_output(const Path& file, bool overwrite);

/// Throws InputError, even with --overwrite, if `output` is the file that `input` names.
void check_apart(const Path& output, const std::string& input);

/// The same for --out and every file of the command line, and the shape files in its folders.
void check_apart_from_inputs(const Arguments& arguments);

/// One cell of a CSV file, quoted if it must be.
std::string csv_cell(const std::string& text);

}  // namespace taskdict
