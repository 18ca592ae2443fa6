#include "core/bytes.hpp"

#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <mutex>
#include <set>
#include <system_error>

#include <fcntl.h>
#include "core/error.hpp"
#include "core/interruption.hpp"

namespace taskdict {
namespace {

constexpr std::string_view draft_prefix = ".taskdict-";
constexpr std::string_view draft_suffix = ".part";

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
  throw input_error("{}", message);
}

bool write_all(std::FILE* file, std::string_view bytes) {
  return std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size() && std::fflush(file) == 0;
}

// A writer locks its draft, and the lock ends with the process. So a draft that can be locked is
// what a killed process left. Each folder is looked through once.
void remove_abandoned_drafts(const Path& folder) {
  static std::mutex mutex;
  static std::set<Path> swept;
  const std::scoped_lock lock(mutex);
  if (!swept.insert(folder).second) return;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder / ".", error), end; !error && entry != end;
       entry.increment(error)) {
    const std::string name = entry->path().filename();
    if (!name.starts_with(draft_prefix) || !name.ends_with(draft_suffix)) continue;
    const File draft(std::fopen(entry->path().c_str(), "r+b"));
    if (draft && flock(fileno(draft.get()), LOCK_EX | LOCK_NB) == 0) unlink(entry->path().c_str());
  }
}

// Not every file system can rename without replacing, nor can every one link.
bool move_draft(const Path& draft, const Path& path, bool replaces) {
  if (!replaces) {
    if (renameat2(AT_FDCWD, draft.c_str(), AT_FDCWD, path.c_str(), RENAME_NOREPLACE) == 0)
      return true;
    if (link(draft.c_str(), path.c_str()) == 0) return unlink(draft.c_str()) == 0;
    if (errno == EEXIST) return false;
  }
  return std::rename(draft.c_str(), path.c_str()) == 0;
}

// Returns 0, or the system's reason.
int write_through_draft(const Path& path, std::string_view bytes, bool replaces) {
  static std::atomic<unsigned> serial = 0;
  const Uninterrupted whole;
  Path draft;
  File file;
  do {  // Processes of different machines can have one number.
    draft = path.parent_path() /
            fmt::format("{}{}-{}{}", draft_prefix, getpid(), serial++, draft_suffix);
    file.reset(std::fopen(draft.c_str(), "wbx"));
  } while (!file && errno == EEXIST);
  if (!file) return errno;

  const int descriptor = fileno(file.get());
  flock(descriptor, LOCK_EX | LOCK_NB);
  if (struct stat old{}; stat(path.c_str(), &old) == 0) fchmod(descriptor, old.st_mode & 0777);
  if (write_all(file.get(), bytes) && fsync(descriptor) == 0 && move_draft(draft, path, replaces)) {
    return 0;
  }
  const int cause = errno;
  unlink(draft.c_str());
  return cause;
}

bool write_file(const Path& path, std::string_view bytes, bool replaces) {
  std::error_code error;
  // A rename would replace a device or a pipe, such as /dev/null, with an ordinary file.
  if (std::filesystem::is_other(path, error)) {
    const File stream(std::fopen(path.c_str(), "wb"));
    if (!stream || !write_all(stream.get(), bytes)) fail_to_write(path, errno);
    return true;
  }
  // Likewise it would replace a link, and not the file that it names.
  const Path linked = is_symlink(path, error) ? canonical(path, error) : Path();
  const Path& target = linked.empty() ? path : linked;
  if (target.has_parent_path()) {
    std::filesystem::create_directories(target.parent_path(), error);
    if (error) fail_to_write(path, error.value());
  }

  remove_abandoned_drafts(target.parent_path());
  int cause = write_through_draft(target, bytes, replaces);
  // Another process may have taken the draft for abandoned, just before it was locked.
  if (cause == ENOENT) cause = write_through_draft(target, bytes, replaces);
  if (cause != 0 && cause != EEXIST) fail_to_write(path, cause);
  return cause == 0;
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
    throw input_error("{}: cannot read: {}", path.string(), std::generic_category().message(errno));
  }
  return bytes;
}

void write_bytes(const Path& path, std::string_view bytes) {
  write_file(path, bytes, true);
}

bool create_bytes(const Path& path, std::string_view bytes) {
  return write_file(path, bytes, false);
}

}  // namespace taskdict
