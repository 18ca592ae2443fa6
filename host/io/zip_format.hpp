// The records of a zip file (PKWARE's APPNOTE, section 4.3), in the order in which they come:
//
//   member header, contents    for each member
//   directory entry            for each member
//   zip64 end, zip64 locator   optional
//   end
//
// Numbers are little-endian.
#pragma once

#include <cstdint>
#include <string_view>

namespace taskdict::zip {

constexpr std::string_view member_header = "PK\3\4";
constexpr std::string_view directory_entry = "PK\1\2";
constexpr std::string_view zip64_end = "PK\6\6";
constexpr std::string_view zip64_locator = "PK\6\7";
constexpr std::string_view end = "PK\5\6";

constexpr int stored = 0;
constexpr int deflated = 8;

/// In place of a 32-bit size or offset: the true one is in the extra field tagged `zip64_tag`.
constexpr std::uint32_t see_zip64 = 0xFFFFFFFF;
constexpr int zip64_tag = 1;

}  // namespace taskdict::zip
