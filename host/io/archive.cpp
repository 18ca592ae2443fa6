// libzip reads. The writer is ours, since a stored file is checked by writing it again, and so its
// bytes must not change with a library's version. It always writes zip64, so that archives past
// 4 GiB take no path of their own.
#include "io/archive.hpp"

#include <zip.h>
#include <zlib.h>

#include <array>
#include <memory>

#include "core/error.hpp"
#include "io/compression.hpp"
#include "io/text.hpp"

namespace taskdict {
namespace {

// The records of a zip file (PKWARE's APPNOTE, section 4.3), in the order in which they come.
// Numbers are little-endian.
constexpr std::string_view member_header_mark = "PK\3\4";
constexpr std::string_view directory_entry_mark = "PK\1\2";
constexpr std::string_view zip64_end_mark = "PK\6\6";
constexpr std::string_view zip64_locator_mark = "PK\6\7";
constexpr std::string_view end_mark = "PK\5\6";

constexpr int zip64_version = 45;
/// In place of a 32-bit size or offset: the true one is in the extra field tagged `zip64_tag`.
constexpr std::uint32_t see_zip64 = 0xFFFFFFFF;
constexpr int zip64_tag = 1;

std::string field(std::uint64_t value, int size) {
  std::string bytes;
  for (int i = 0; i < size; ++i, value >>= 8) bytes += static_cast<char>(value & 0xFF);
  return bytes;
}

std::string zip64_extra(const std::string& fields) {
  return field(zip64_tag, 2) + field(fields.size(), 2) + fields;
}

/// The fields that a member's header and its directory entry share.
std::string summary(std::string_view name, uLong crc) {
  constexpr int utf8_name = 1 << 11;
  constexpr int first_day_of_1980 = 0x00210000;
  return field(zip64_version, 2) + field(utf8_name, 2) + field(ZIP_CM_STORE, 2) +
         field(first_day_of_1980, 4) + field(crc, 4) + field(see_zip64, 4) + field(see_zip64, 4) +
         field(name.size(), 2);
}

std::string end_records(std::size_t members, std::size_t start, std::size_t size) {
  const std::string this_disk = field(0, 4);
  const std::string end = field(zip64_version, 2) + field(zip64_version, 2) + this_disk +
                          this_disk + field(members, 8) + field(members, 8) + field(size, 8) +
                          field(start, 8);
  std::string bytes;
  bytes.append(zip64_end_mark).append(field(end.size(), 8) + end);
  bytes.append(zip64_locator_mark).append(this_disk + field(start + size, 8) + field(1, 4));
  // The counts, size and start of the old record are all ones, and it has no comment.
  bytes.append(end_mark).append(this_disk + std::string(12, '\xFF') + field(0, 2));
  return bytes;
}

using ZipHandle = std::unique_ptr<zip_t, decltype(&zip_discard)>;

/// `bytes` must outlive the result.
ZipHandle open_zip(std::string_view bytes, const std::string& name) {
  zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr);
  if (source == nullptr) throw std::bad_alloc();
  // An empty source would open as an empty archive.
  zip_t* zip =
      bytes.empty() ? nullptr : zip_open_from_source(source, ZIP_RDONLY | ZIP_CHECKCONS, nullptr);
  if (zip != nullptr) return {zip, zip_discard};
  zip_source_free(source);
  throw input_error("{}: {}", name,
                    bytes.starts_with(member_header_mark)
                        ? "the zip archive is cut short or damaged"
                        : "not a zip archive");
}

std::string read_member(zip_t* zip, const zip_stat_t& member, const UnpackingLimit& limit,
                        const std::string& name) {
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(
      zip_fopen_index(zip, member.index, 0), zip_fclose);
  if (!file) {
    throw input_error("{}: cannot read member {}: {}", name, excerpt(member.name),
                      zip_strerror(zip));
  }
  std::string contents;
  contents.reserve(static_cast<std::size_t>(limit.credible(static_cast<double>(member.size))));
  std::array<char, 1 << 16> piece{};
  zip_int64_t count = 0;
  // The checksum is verified by the read that finds the end.
  while (contents.size() <= member.size &&
         (count = zip_fread(file.get(), piece.data(), piece.size())) > 0) {
    contents.append(piece.data(), count);
  }
  if (count != 0 || contents.size() != member.size) {
    throw input_error("{}: member {} is damaged: its checksum or size is wrong", name,
                      excerpt(member.name));
  }
  return contents;
}

}  // namespace

Archive read_archive(const Path& path) {
  return decode_archive(read_unpacked(path), path);
}

Archive decode_archive(std::string_view bytes, const std::string& name) {
  const ZipHandle zip = open_zip(bytes, name);
  const UnpackingLimit limit(name, bytes.size());
  Archive archive;
  double unpacked = 0;
  for (zip_int64_t i = 0; i < zip_get_num_entries(zip.get(), 0); ++i) {
    zip_stat_t member{};
    if (zip_stat_index(zip.get(), i, ZIP_FL_ENC_RAW, &member) != 0) {
      throw input_error("{}: the zip archive is damaged: {}", name, zip_strerror(zip.get()));
    }
    limit.require(unpacked += static_cast<double>(member.size));
    archive[member.name] = read_member(zip.get(), member, limit, name);
  }
  return archive;
}

bool has_member(const Path& path, const std::string& name) {
  // Opening a pipe would take its bytes.
  if (std::error_code absent; !is_regular_file(path, absent)) return false;
  const ZipHandle zip(zip_open(path.c_str(), ZIP_RDONLY, nullptr), zip_discard);
  return zip && zip_name_locate(zip.get(), name.c_str(), 0) >= 0;
}

void encode_archive(const StreamedArchive& archive, const ByteSink& put) {
  std::string directory;
  std::size_t written = 0;
  for (const auto& [name, give] : archive) {
    uLong crc = 0;
    std::size_t size = 0;
    give([&](std::string_view piece) {
      if (!piece.empty())
        crc = crc32_z(crc, reinterpret_cast<const Bytef*>(piece.data()), piece.size());
      size += piece.size();
    });
    const std::string shared = summary(name, crc);
    const std::string sizes = field(size, 8) + field(size, 8);

    const std::string entry_extra = zip64_extra(sizes + field(written, 8));
    directory.append(directory_entry_mark).append(field(zip64_version, 2)).append(shared);
    directory.append(field(entry_extra.size(), 2));
    directory.append(10, '\0');  // No comment, disk number or attributes.
    directory.append(field(see_zip64, 4)).append(name).append(entry_extra);

    const std::string header_extra = zip64_extra(sizes);
    std::string header(member_header_mark);
    header.append(shared).append(field(header_extra.size(), 2)).append(name).append(header_extra);
    put(header);
    give(put);
    written += header.size() + size;
  }
  put(directory + end_records(archive.size(), written, directory.size()));
}

std::string encode_archive(const Archive& archive) {
  constexpr std::size_t records = 256;  // More than those of a member, or those at the end.
  std::size_t size = records;
  StreamedArchive members;
  for (const auto& member : archive) {
    size += records + 2 * member.first.size() + member.second.size();
    members[member.first] = [&member](const ByteSink& put) { put(member.second); };
  }
  std::string bytes;
  bytes.reserve(size);
  encode_archive(members, [&](std::string_view piece) { bytes += piece; });
  return bytes;
}

void write_archive(const Path& path, const Archive& archive) {
  write_bytes(path, encode_archive(archive));
}

}  // namespace taskdict
