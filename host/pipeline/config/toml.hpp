// Settings to and from TOML.
#pragma once

#include "core/bytes.hpp"
#include "core/key_table.hpp"

namespace taskdict {

/// Names a file to read first. It is no setting, and `apply_toml_file` passes over it.
inline constexpr std::string_view base_key = "base";

/// Empty if the file has no such text.
std::string read_top_level_text(const Path& path, std::string_view key);

/// A path as Windows spells it, or any other, with forward slashes.
std::string with_slashes(std::string path);

/// The items of [a, b] or a,b.
Words split_list(const std::string& text);

/// The KEY of KEY=VALUE.
std::string assigned_key(const std::string& assignment);

/// Returns the keys that the file sets. Throws one InputError that lists every bad line.
Words apply_toml_file(const KeyTable& settings, const Path& path);

/// KEY=VALUE, where the value is TOML. Words need no quotes, in a list either.
void apply_assignment(const KeyTable& settings, const std::string& assignment);

std::string to_toml(const KeyTable& settings);

}  // namespace taskdict
