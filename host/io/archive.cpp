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
std::string summary(std::string_view name, std::uint64_t crc) {
  constexpr int utf8_name = 1 << 11;
  constexpr int first_day_of_1980 = 0x00210000;
  return field(zip64_version, 2) + field(utf8_name, 2) + field(ZIP_CM_STORE, 2) +
         field(first_day_of_1980, 4) + field(crc, 4) + field(see_zip64, 4) + field(see_zip64, 4) +
         field(name.size(), 2);
}

constexpr std::size_t fixed_header_bytes = 30;

std::uint64_t field_at(std::string_view bytes, std::size_t at, int size) {
  std::uint64_t value = 0;
  while (size-- > 0) value = value << 8 | static_cast<unsigned char>(bytes[at + size]);
  return value;
}

struct MemberRecords {
  std::string header;
  std::string directory_entry;
};

/// For a member whose header starts at `offset`.
MemberRecords member_records(std::string_view name, std::uint64_t size, std::uint64_t crc,
                             std::size_t offset, Alignment alignment) {
  constexpr int padding_tag = 0xD935;  // Readers pass over an extra field that they do not know.
  constexpr std::size_t line = 64;
  const std::string shared = summary(name, crc);
  const std::string sizes = field(size, 8) + field(size, 8);
  MemberRecords records;
  std::string extra = zip64_extra(sizes + field(offset, 8));
  records.directory_entry.append(directory_entry_mark)
      .append(field(zip64_version, 2))
      .append(shared);
  records.directory_entry.append(field(extra.size(), 2));
  records.directory_entry.append(10, '\0');  // No comment, disk number or attributes.
  records.directory_entry.append(field(see_zip64, 4)).append(name).append(extra);

  extra = zip64_extra(sizes);
  if (alignment == Alignment::cache_lines) {
    const std::size_t padding =
        line - (offset + fixed_header_bytes + name.size() + extra.size() + 4) % line;
    extra += field(padding_tag, 2) + field(padding, 2) + std::string(padding, '\0');
  }
  records.header.append(member_header_mark)
      .append(shared)
      .append(field(extra.size(), 2))
      .append(name)
      .append(extra);
  return records;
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

void encode_archive(const StreamedArchive& archive, const ByteSink& put, Alignment alignment) {
  std::string directory;
  std::size_t written = 0;
  for (const auto& [name, give] : archive) {
    uLong crc = 0;
    std::size_t size = 0;
    give([&](std::string_view piece) {
      if (!piece.empty())
        // zlib before 1.2.9 takes lengths of 32 bits.
        for (std::size_t at = 0; at < piece.size(); at += 1U << 30) {
          const std::string_view part = piece.substr(at, 1U << 30);
          crc = crc32(crc, reinterpret_cast<const Bytef*>(part.data()), part.size());
        }
      size += piece.size();
    });
    const auto [header, entry] = member_records(name, size, crc, written, alignment);
    directory += entry;
    put(header);
    give(put);
    written += header.size() + size;
  }
  put(directory + end_records(archive.size(), written, directory.size()));
}

std::string encode_archive(const Archive& archive, Alignment alignment) {
  constexpr std::size_t records = 256;  // More than those of a member, or those at the end.
  std::size_t size = records;
  StreamedArchive members;
  for (const auto& member : archive) {
    size += records + 2 * member.first.size() + member.second.size();
    members[member.first] = [&member](const ByteSink& put) { put(member.second); };
  }
  std::string bytes;
  bytes.reserve(size);
  encode_archive(members, [&](std::string_view piece) { bytes += piece; }, alignment);
  return bytes;
}

// Each record is written again from the name, size and CRC in the member's header, and compared.
MemberViews aligned_members(std::string_view bytes) {
  constexpr std::size_t crc_place = 14;
  constexpr std::size_t name_length_place = 26;
  MemberViews members;
  std::string directory;
  std::string_view rest = bytes;
  while (rest.starts_with(member_header_mark) && rest.size() >= fixed_header_bytes) {
    const std::size_t name_length = field_at(rest, name_length_place, 2);
    const std::size_t size_place = fixed_header_bytes + name_length + 4;
    if (rest.size() < size_place + 8) return {};
    const std::string name(rest.substr(fixed_header_bytes, name_length));
    const std::uint64_t size = field_at(rest, size_place, 8);
    const auto [header, entry] = member_records(name, size, field_at(rest, crc_place, 4),
                                                bytes.size() - rest.size(), Alignment::cache_lines);
    if (!rest.starts_with(header) || size > rest.size() - header.size()) return {};
    members[name] = rest.substr(header.size(), size);
    rest.remove_prefix(header.size() + size);
    directory += entry;
  }
  if (rest != directory + end_records(members.size(), bytes.size() - rest.size(), directory.size()))
    return {};
  return members;
}

void write_archive(const Path& path, const Archive& archive) {
  write_bytes(path, encode_archive(archive));
}

}  // namespace taskdict
