#pragma once

#include "core/bytes.hpp"

namespace taskdict {

/// What a MAT file can justly need.
struct MatBounds {
  double file_bytes = 0;
  double unpacked_bytes = 0;  ///< At most.

  /// For the descriptions of its variables, which in cells and structures may be millions.
  double memory() const { return 0x1p28 + 64 * file_bytes + 4 * unpacked_bytes; }
  double seconds() const { return 5 + file_bytes / 1e5 + unpacked_bytes / 1e7; }
};

/// Refuses a version 5 MAT file that is cut short or fails a checksum, which matio would read
/// without complaint.
MatBounds check_mat_file(std::string_view bytes, const Path& path);

[[noreturn]] void fail_as_damaged_mat_file(const Path& path);

}  // namespace taskdict
