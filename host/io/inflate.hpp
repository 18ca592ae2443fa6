#pragma once

#include <functional>
#include <string_view>

namespace taskdict {

/// Zip members are bare deflate streams. zlib's format adds a header and a checksum. So does
/// gzip's, and its streams may be joined.
enum class Wrapping { bare, zlib, gzip };

enum class Inflation { sound, cut_short, damaged };

constexpr bool is_gzipped(std::string_view bytes) {
  return bytes.starts_with("\x1F\x8B\x08");
}

/// Passes the contents to `take` piece by piece, so that no stated size need be trusted. It may
/// throw to stop.
Inflation inflate_pieces(std::string_view packed, Wrapping wrapping,
                         const std::function<void(std::string_view)>& take);

}  // namespace taskdict
