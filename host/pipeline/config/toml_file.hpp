#pragma once

#include <toml++/toml.h>

#include "core/bytes.hpp"

namespace taskdict {

/// A config in any encoding that `decode_text` knows, and any spelling that `respelt_as_toml` does.
toml::table parse_file(const Path& path);

}  // namespace taskdict
