#pragma once

#include "core/bytes.hpp"

namespace taskdict {

/// Refuses a version 5 MAT file that is cut short or fails a checksum, which matio would read
/// without complaint. Returns a bound on the entries of a full matrix in a file of any version.
double check_mat_file(const Path& path);

[[noreturn]] void fail_as_damaged_mat_file(const Path& path);

}  // namespace taskdict
