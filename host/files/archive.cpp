#include "files/archive.hpp"

#include <unzip.h>
#include <zip.h>

#include <algorithm>
#include <array>
#include <memory>
#include <stdexcept>

#include "core/error.hpp"

namespace taskdict {
namespace {

/// A file in memory for minizip, so that the disk is left to `read_bytes` and `write_bytes`.
struct MemoryFile {
  std::string bytes;
  std::size_t position = 0;
};

MemoryFile& memory(void* stream) {
  return *static_cast<MemoryFile*>(stream);
}

zlib_filefunc64_def callbacks_for(MemoryFile& file) {
  return {
      .zopen64_file = [](void* opaque, const void*, int) { return opaque; },
      .zread_file = [](void*, void* stream, void* buffer, uLong size) -> uLong {
        auto& [bytes, position] = memory(stream);
        const std::size_t count = bytes.copy(static_cast<char*>(buffer), size, position);
        position += count;
        return count;
      },
      .zwrite_file = [](void*, void* stream, const void* buffer, uLong size) -> uLong {
        auto& [bytes, position] = memory(stream);
        bytes.replace(position, size, static_cast<const char*>(buffer), size);
        position += size;
        return size;
      },
      .ztell64_file = [](void*, void* stream) -> ZPOS64_T { return memory(stream).position; },
      .zseek64_file = [](void*, void* stream, ZPOS64_T offset, int origin) -> long {
        auto& [bytes, position] = memory(stream);
        if (origin == ZLIB_FILEFUNC_SEEK_CUR) offset += position;
        if (origin == ZLIB_FILEFUNC_SEEK_END) offset += bytes.size();
        if (offset > bytes.size()) return -1;
        position = offset;
        return 0;
      },
      .zclose_file = [](void*, void*) { return 0; },
      .zerror_file = [](void*, void*) { return 0; },
      .opaque = &file,
  };
}

/// The contents grow as they arrive, since the size that the archive states may be false.
Archive::value_type read_member(unzFile zip, const Path& path) {
  std::array<char, 1 << 16> chunk{};  // Also long enough for any name.
  unz_file_info64 info{};
  if (unzGetCurrentFileInfo64(zip, &info, chunk.data(), chunk.size(), nullptr, 0, nullptr, 0) !=
      UNZ_OK) {
    throw InputError("{}: the archive's list of members is damaged", path.string());
  }
  std::string name(chunk.data(), info.size_filename);
  if (unzOpenCurrentFile(zip) != UNZ_OK) {
    throw InputError("{}: member '{}' is damaged, or compressed by a method other than deflate",
                     path.string(), name);
  }
  std::string contents;
  for (int count = 0; (count = unzReadCurrentFile(zip, chunk.data(), chunk.size())) > 0;) {
    contents.append(chunk.data(), count);
  }
  if (unzCloseCurrentFile(zip) != UNZ_OK || contents.size() != info.uncompressed_size) {
    throw InputError("{}: member '{}' is damaged: its checksum or size is wrong", path.string(),
                     name);
  }
  return {std::move(name), std::move(contents)};
}

bool write_member(zipFile zip, const std::string& name, std::string_view contents) {
  constexpr std::size_t largest_write = 1 << 30;
  zip_fileinfo info{};
  info.dosDate = 0x00210000;  // 1 January 1980, the format's first day
  const bool zip64 = contents.size() >= 0xFFFFFFFF;
  bool good = zipOpenNewFileInZip64(zip, name.c_str(), &info, nullptr, 0, nullptr, 0, nullptr,
                                    /*method=*/0, /*level=*/0, zip64 ? 1 : 0) == ZIP_OK;
  for (std::size_t done = 0; good && done < contents.size(); done += largest_write) {
    const std::string_view part = contents.substr(done, largest_write);
    good = zipWriteInFileInZip(zip, part.data(), part.size()) == ZIP_OK;
  }
  return good && zipCloseFileInZip(zip) == ZIP_OK;
}

}  // namespace

Archive read_archive(const Path& path) {
  MemoryFile file{read_bytes(path)};
  // An archive with no members is its end record alone, which minizip refuses.
  if (file.bytes.starts_with("PK\5\6")) return {};
  zlib_filefunc64_def callbacks = callbacks_for(file);
  const std::unique_ptr<void, int (*)(unzFile)> zip(unzOpen2_64("", &callbacks), unzClose);
  if (!zip) {
    throw InputError("{}: {}", path.string(),
                     file.bytes.starts_with("PK") ? "the zip archive is cut short or damaged"
                                                  : "not a zip archive");
  }
  Archive archive;
  int status = unzGoToFirstFile(zip.get());
  for (; status == UNZ_OK; status = unzGoToNextFile(zip.get())) {
    archive.insert(read_member(zip.get(), path));
  }
  if (status != UNZ_END_OF_LIST_OF_FILE) {
    throw InputError("{}: the archive's list of members is damaged", path.string());
  }
  return archive;
}

void write_archive(const Path& path, const Archive& archive) {
  MemoryFile file;
  zlib_filefunc64_def callbacks = callbacks_for(file);
  zipFile zip = zipOpen2_64("", APPEND_STATUS_CREATE, nullptr, &callbacks);
  const bool written = std::ranges::all_of(
      archive, [&](const auto& member) { return write_member(zip, member.first, member.second); });
  if (zipClose(zip, nullptr) != ZIP_OK || !written) {
    throw std::runtime_error(fmt::format("{}: cannot build the zip archive", path.string()));
  }
  write_bytes(path, file.bytes);
}

}  // namespace taskdict
