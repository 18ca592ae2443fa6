#pragma once

#include "core/bytes.hpp"

namespace taskdict {

/// The name that tells the format: `a.npy` for `a.npy.gz`, and any other as it is.
Path without_gz(const Path& path);

/// The file's bytes, unpacked if they are gzipped, whatever its name.
std::string read_unpacked(const Path& path);

}  // namespace taskdict
