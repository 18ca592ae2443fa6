// Settings to and from TOML.
#pragma once

#include "core/bytes.hpp"
#include "settings/settings.hpp"

namespace taskdict {

/// Throws one InputError that lists every bad line.
void apply_toml_file(const Settings& settings, const Path& path);

/// KEY=VALUE, where the value is TOML. Words need no quotes, in a list either.
void apply_assignment(const Settings& settings, const std::string& assignment);

std::string to_toml(const Settings& settings);

}  // namespace taskdict
