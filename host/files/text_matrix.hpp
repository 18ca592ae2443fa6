#pragma once

#include "core/bytes.hpp"
#include "core/matrix.hpp"

namespace taskdict {

/// Reads a table of numbers. Titles and a header above it, and lines that start with #, are left
/// out. So is a first column that the header leaves unnamed, as pandas and R do with row names.
Matrix<double> read_text_matrix(const Path& path);

}  // namespace taskdict
