// Whole files as strings of bytes.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace taskdict {

using Path = std::filesystem::path;

/// Throws InputError with the path and the system's reason.
std::string read_bytes(const Path& path);

/// Creates missing folders, writes beside `path` and renames, so that a reader sees the old file or
/// the whole new one. Throws with the path and the system's reason: InputError when the path is
/// at fault, std::runtime_error when the disk is.
void write_bytes(const Path& path, std::string_view bytes);

/// The same, but it writes nothing and returns false if a file is there, however recently it came.
bool create_bytes(const Path& path, std::string_view bytes);

}  // namespace taskdict
