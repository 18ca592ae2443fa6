#pragma once

#include "core/bytes.hpp"
#include "io/array/array.hpp"

namespace taskdict {

/// A table of numbers, from the `text` of a file. Titles and a header above it, and lines that
/// start with #, are left out. So is a first column that the header leaves unnamed, as pandas and R
/// do with row names.
Array<double> decode_text_matrix(std::string text, const Path& path);

}  // namespace taskdict
