// Every archive is written as zip64, so that those past 4 GiB take no path of their own.
#include <zlib.h>

#include "io/archive.hpp"
#include "io/zip_format.hpp"

namespace taskdict {
namespace {

constexpr int zip64_version = 45;

std::string field(std::uint64_t value, int size) {
  std::string bytes;
  for (int i = 0; i < size; ++i, value >>= 8) bytes += static_cast<char>(value & 0xFF);
  return bytes;
}

std::string zip64_extra(const std::string& fields) {
  return field(zip::zip64_tag, 2) + field(fields.size(), 2) + fields;
}

/// The fields that a member's header and its directory entry share.
std::string summary(std::string_view name, std::string_view contents) {
  constexpr int utf8_name = 1 << 11;
  constexpr int first_day_of_1980 = 0x00210000;
  const uLong crc = crc32_z(0, reinterpret_cast<const Bytef*>(contents.data()), contents.size());
  return field(zip64_version, 2) + field(utf8_name, 2) + field(zip::stored, 2) +
         field(first_day_of_1980, 4) + field(crc, 4) + field(zip::see_zip64, 4) +
         field(zip::see_zip64, 4) + field(name.size(), 2);
}

std::string end_records(std::size_t members, std::size_t start, std::size_t size) {
  const std::string this_disk = field(0, 4);
  const std::string end = field(zip64_version, 2) + field(zip64_version, 2) + this_disk +
                          this_disk + field(members, 8) + field(members, 8) + field(size, 8) +
                          field(start, 8);
  std::string bytes;
  bytes.append(zip::zip64_end).append(field(end.size(), 8) + end);
  bytes.append(zip::zip64_locator).append(this_disk + field(start + size, 8) + field(1, 4));
  // The counts, size and start of the old record are all ones, and it has no comment.
  bytes.append(zip::end).append(this_disk + std::string(12, '\xFF') + field(0, 2));
  return bytes;
}

}  // namespace

std::string encode_archive(const Archive& archive) {
  constexpr std::size_t records = 256;  // More than those of a member, or those at the end.
  std::size_t size = records;
  for (const auto& [name, contents] : archive) size += records + 2 * name.size() + contents.size();
  std::string bytes;
  bytes.reserve(size);
  std::string directory;
  for (const auto& [name, contents] : archive) {
    const std::string shared = summary(name, contents);
    const std::string sizes = field(contents.size(), 8) + field(contents.size(), 8);

    const std::string entry_extra = zip64_extra(sizes + field(bytes.size(), 8));
    directory.append(zip::directory_entry).append(field(zip64_version, 2)).append(shared);
    directory.append(field(entry_extra.size(), 2));
    directory.append(10, '\0');  // No comment, disk number or attributes.
    directory.append(field(zip::see_zip64, 4)).append(name).append(entry_extra);

    const std::string header_extra = zip64_extra(sizes);
    bytes.append(zip::member_header).append(shared).append(field(header_extra.size(), 2));
    bytes.append(name).append(header_extra).append(contents);
  }
  bytes += directory + end_records(archive.size(), bytes.size(), directory.size());
  return bytes;
}

void write_archive(const Path& path, const Archive& archive) {
  write_bytes(path, encode_archive(archive));
}

}  // namespace taskdict
