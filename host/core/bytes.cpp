#include "core/bytes.hpp"

#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "core/error.hpp"

namespace taskdict {
namespace {

struct Close {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Close>;

[[noreturn]] void fail_to_write(const Path& path, int error) {
  const std::string message =
      fmt::format("{}: cannot write: {}", path.string(), std::generic_category().message(error));
  if (error == ENOSPC || error == EDQUOT || error == EIO || error == EFBIG) {
    throw std::runtime_error(message);
  }
  throw InputError("{}", message);
}

bool write_all(std::FILE* file, std::string_view bytes) {
  return std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size() && std::fflush(file) == 0;
}

}  // namespace

std::string read_bytes(const Path& path) {
  const File file(std::fopen(path.c_str(), "rb"));
  std::string bytes;
  if (file) {
    std::error_code no_size;  // A pipe has none.
    if (const auto size = std::filesystem::file_size(path, no_size); !no_size) bytes.reserve(size);
    std::array<char, 1 << 16> chunk{};
    while (const std::size_t count = std::fread(chunk.data(), 1, chunk.size(), file.get())) {
      bytes.append(chunk.data(), count);
    }
  }
  if (!file || std::ferror(file.get()) != 0) {
    throw InputError("{}: cannot read: {}", path.string(), std::generic_category().message(errno));
  }
  return bytes;
}

void write_bytes(const Path& path, std::string_view bytes) {
  std::error_code error;
  // A rename would replace a device or a pipe, such as /dev/null, with an ordinary file.
  if (std::filesystem::is_other(path, error)) {
    const File stream(std::fopen(path.c_str(), "wb"));
    if (!stream || !write_all(stream.get(), bytes)) fail_to_write(path, errno);
    return;
  }
  if (path.has_parent_path()) {
    std::filesystem::create_directories(path.parent_path(), error);
    if (error) fail_to_write(path, error.value());
  }

  static std::atomic<unsigned> serial = 0;
  const Path draft = path.parent_path() / fmt::format(".taskdict-{}-{}.part", getpid(), serial++);
  const File file(std::fopen(draft.c_str(), "wb"));
  if (!file || !write_all(file.get(), bytes) || fsync(fileno(file.get())) != 0 ||
      std::rename(draft.c_str(), path.c_str()) != 0) {
    const int cause = errno;
    std::filesystem::remove(draft, error);
    fail_to_write(path, cause);
  }
}

}  // namespace taskdict
