// Zip archives: the container of .npz files, models and cache entries.
#pragma once

#include <map>
#include <string>

#include "core/spool.hpp"

namespace taskdict {

/// The bytes of each member, by its name in UTF-8.
using Archive = std::map<std::string, std::string>;

/// Checks every member's CRC. The file may be gzipped.
Archive read_archive(const Path& path);
/// Errors start with `name`.
Archive decode_archive(std::string_view bytes, const std::string& name);

/// Whether a file is an archive with this member, from its directory alone.
bool has_member(const Path& path, const std::string& name);

enum class Alignment {
  none,
  cache_lines,  ///< Each member starts at a multiple of 64 bytes, and so can be used where it lies.
};

/// Uncompressed and without dates, so equal archives give equal files. Models are checked against
/// this very layout, so it must never change.
std::string encode_archive(const Archive& archive, Alignment alignment = Alignment::none);
void write_archive(const Path& path, const Archive& archive);

/// The same for members that are not in memory. Each is called twice, and gives its bytes in
/// pieces.
using StreamedArchive = std::map<std::string, std::function<void(const ByteSink&)>>;
void encode_archive(const StreamedArchive& archive, const ByteSink& put,
                    Alignment alignment = Alignment::none);

using MemberViews = std::map<std::string, std::string_view>;

/// Where the members of an aligned archive lie. It checks every byte but theirs, which it does not
/// read, and is empty for any other file.
MemberViews aligned_members(std::string_view bytes);

}  // namespace taskdict
