#include <zlib.h>

#include "io/archive.hpp"
#include "io/gzip.hpp"
#include "io/inflate.hpp"
#include "io/limits.hpp"
#include "io/scanner.hpp"
#include "io/text.hpp"
#include "io/zip_format.hpp"

namespace taskdict {
namespace {

struct Member {
  std::string name;
  bool encrypted = false;
  Index method = 0;
  Index crc = 0;
  Index packed_size = 0;
  Index size = 0;
  Index start = 0;
};

Index read_field(BinaryScanner& data, int size) {
  const double value = data.number({ScalarType::unsigned_integer, size});
  if (value > 0x1p53) data.fail("the zip archive is damaged: a size is impossibly large");
  return static_cast<Index>(value);
}

void expect(BinaryScanner& data, std::string_view record) {
  if (data.take(std::ssize(record)) != record) data.fail("the zip archive is damaged");
}

/// The number of members, and where their directory starts.
std::pair<Index, Index> find_directory(std::string_view bytes, const std::string& name) {
  constexpr std::size_t end_size = 22;
  constexpr std::size_t locator_size = 20;
  const std::size_t end =
      bytes.size() < end_size ? bytes.npos : bytes.rfind(zip::end, bytes.size() - end_size);
  if (end == bytes.npos) {
    throw input_error("{}: {}", name,
                      bytes.starts_with(zip::member_header)
                          ? "the zip archive is cut short or damaged"
                          : "not a zip archive");
  }
  if (end < locator_size || !bytes.substr(end - locator_size).starts_with(zip::zip64_locator)) {
    BinaryScanner record(bytes, name, end + 10);
    const Index members = read_field(record, 2);
    record.skip(4);
    return {members, read_field(record, 4)};
  }
  BinaryScanner locator(bytes, name, end - locator_size + 8);
  BinaryScanner record(bytes, name, read_field(locator, 8));
  expect(record, zip::zip64_end);
  record.skip(28);
  const Index members = read_field(record, 8);
  record.skip(8);
  return {members, read_field(record, 8)};
}

Member read_entry(BinaryScanner& directory) {
  Member member;
  expect(directory, zip::directory_entry);
  directory.skip(4);  // versions
  member.encrypted = (read_field(directory, 2) & 1) != 0;
  member.method = read_field(directory, 2);
  directory.skip(4);  // date
  member.crc = read_field(directory, 4);
  member.packed_size = read_field(directory, 4);
  member.size = read_field(directory, 4);
  const Index name_size = read_field(directory, 2);
  const Index extras_size = read_field(directory, 2);
  const Index comment_size = read_field(directory, 2);
  directory.skip(8);  // disk and attributes
  member.start = read_field(directory, 4);
  member.name = directory.take(name_size);

  BinaryScanner extras = directory;
  for (Index left = extras_size; left >= 4;) {
    const Index tag = read_field(extras, 2);
    const Index size = read_field(extras, 2);
    if (tag == zip::zip64_tag) {
      for (Index* value : {&member.size, &member.packed_size, &member.start}) {
        if (*value == zip::see_zip64) *value = read_field(extras, 8);
      }
      break;
    }
    extras.skip(size);
    left -= 4 + size;
  }
  directory.skip(extras_size + comment_size);
  return member;
}

[[noreturn]] void fail_as_damaged(const Member& member, const std::string& name) {
  throw input_error("{}: member {} is damaged: its checksum or size is wrong", name,
                    excerpt(member.name));
}

std::string inflated(std::string_view packed, const Member& member, const std::string& name) {
  std::string contents;
  inflate_pieces(packed, Wrapping::bare, [&](std::string_view piece) {
    contents += piece;
    if (std::ssize(contents) > member.size) fail_as_damaged(member, name);
  });
  return contents;
}

std::string read_contents(std::string_view bytes, const std::string& name, const Member& member) {
  if (member.encrypted || (member.method != zip::stored && member.method != zip::deflated)) {
    throw input_error("{}: member {} is encrypted, or compressed by a method other than deflate",
                      name, excerpt(member.name));
  }
  BinaryScanner data(bytes, name, member.start);
  expect(data, zip::member_header);
  data.skip(22);  // What the directory has told already.
  const Index name_size = read_field(data, 2);
  const Index extras_size = read_field(data, 2);
  if (data.take(name_size) != member.name) data.fail("the name of a member is damaged");
  data.skip(extras_size);

  const std::string_view packed = data.take(member.packed_size);
  std::string contents =
      member.method == zip::stored ? std::string(packed) : inflated(packed, member, name);
  const uLong crc = crc32_z(0, reinterpret_cast<const Bytef*>(contents.data()), contents.size());
  if (std::ssize(contents) != member.size || static_cast<Index>(crc) != member.crc) {
    fail_as_damaged(member, name);
  }
  return contents;
}

}  // namespace

Archive read_archive(const Path& path) {
  return decode_archive(read_unpacked(path), path);
}

Archive decode_archive(std::string_view bytes, const std::string& name) {
  const auto [members, start] = find_directory(bytes, name);
  BinaryScanner directory(bytes, name, start);
  const UnpackingLimit limit(name, bytes.size());
  std::vector<Member> entries;
  for (double unpacked = 0; std::ssize(entries) < members;) {
    entries.push_back(read_entry(directory));
    limit.require(unpacked += static_cast<double>(entries.back().size));
  }
  if (directory.remaining().starts_with(zip::directory_entry)) {
    directory.fail("the zip archive is damaged: it has more members than it states");
  }
  Archive archive;
  for (const Member& member : entries) archive[member.name] = read_contents(bytes, name, member);
  return archive;
}

}  // namespace taskdict
