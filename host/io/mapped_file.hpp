#pragma once

#include <memory>

#include "core/bytes.hpp"

namespace taskdict {

struct MappedBytes {
  std::shared_ptr<const void> owner;
  std::string_view bytes;
};

/// Without an owner if the file cannot be memory-mapped. Reading it then works, or names the
/// reason.
MappedBytes map_file(const Path& path);

/// Takes a whole mapping out of the process's memory, until it is read again.
void drop_pages(std::string_view mapped);

}  // namespace taskdict
