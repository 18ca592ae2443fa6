#pragma once

#include <functional>
#include <string_view>

namespace taskdict {

/// Zip members are bare deflate streams. zlib's format adds a header and a checksum.
enum class Wrapping { bare, zlib };

/// Passes the contents to `take` piece by piece, for as long as it returns true, so that no stated
/// size need be trusted. Returns whether the stream came to a sound end.
bool inflate_pieces(std::string_view packed, Wrapping wrapping,
                    const std::function<bool(std::string_view)>& take);

}  // namespace taskdict
