// The text of a config, on its way from an editor to the TOML parser.
#pragma once

#include <string>
#include <string_view>

namespace taskdict {

/// The text, line for line, with what Windows and word processors put into it respelt: curly
/// quotes, no-break spaces, backslashes in paths and decimal commas. Refuses one that nests past
/// the limit. Errors start with `name`.
std::string respelt_as_toml(std::string_view text, const std::string& name);

/// Refuses a value from the command line that nests deeper than a file may.
void require_shallow_toml(std::string_view value);

}  // namespace taskdict
