#pragma once

#include "core/bytes.hpp"

namespace taskdict {

/// The file `name` in `folder` if there is one, and otherwise the installed config of that name,
/// such as "shapes" or "litman2014/faust". Throws InputError with the nearest names.
Path find_config(const Path& name, const Path& folder = {});

}  // namespace taskdict
