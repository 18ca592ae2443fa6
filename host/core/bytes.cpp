#include "core/bytes.hpp"

#include <sys/file.h>
#include <sys/stat.h>
#include <sys/syscall.h>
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
#include "core/spool.hpp"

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

bool write_all(std::FILE* file, const Spool& bytes) {
  bool is_written = true;
  bytes.read([&](std::string_view piece) { is_written = is_written && write_all(file, piece); });
  return is_written;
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
    constexpr unsigned no_replace = 1;  // glibc before 2.28 has neither this flag nor the call.
    if (syscall(SYS_renameat2, AT_FDCWD, draft.c_str(), AT_FDCWD, path.c_str(), no_replace) == 0)
      return true;
    if (link(draft.c_str(), path.c_str()) == 0) return unlink(draft.c_str()) == 0;
    if (errno == EEXIST) return false;
  }
  return std::rename(draft.c_str(), path.c_str()) == 0;
}

Path next_draft(const Path& path) {
  static std::atomic<unsigned> serial = 0;
  return path.parent_path() /
         fmt::format("{}{}-{}{}", draft_prefix, getpid(), serial++, draft_suffix);
}

void prepare_draft(int descriptor, const Path& path) {
  flock(descriptor, LOCK_EX | LOCK_NB);
  if (struct stat old{}; stat(path.c_str(), &old) == 0) fchmod(descriptor, old.st_mode & 0777);
}

// Returns 0, or the system's reason.
template <class Bytes>
int copy_through_draft(const Path& path, const Bytes& bytes, bool replaces) {
  const Uninterrupted whole;
  Path draft;
  File file;
  do {  // Processes of different machines can have one number.
    draft = next_draft(path);
    file.reset(std::fopen(draft.c_str(), "wbx"));
  } while (!file && errno == EEXIST);
  if (!file) return errno;

  const int descriptor = fileno(file.get());
  prepare_draft(descriptor, path);
  if (write_all(file.get(), bytes) && fsync(descriptor) == 0 && move_draft(draft, path, replaces)) {
    return 0;
  }
  const int cause = errno;
  unlink(draft.c_str());
  return cause;
}

int write_through_draft(const Path& path, std::string_view bytes, bool replaces) {
  return copy_through_draft(path, bytes, replaces);
}

int write_through_draft(const Path& path, const Spool& bytes, bool replaces) {
  if (fsync(bytes.descriptor()) != 0) return errno;
  prepare_draft(bytes.descriptor(), path);
  const std::string own_name = fmt::format("/proc/self/fd/{}", bytes.descriptor());
  const Path draft = next_draft(path);
  if (const Uninterrupted whole;
      linkat(AT_FDCWD, own_name.c_str(), AT_FDCWD, draft.c_str(), AT_SYMLINK_FOLLOW) == 0) {
    if (move_draft(draft, path, replaces)) return 0;
    const int cause = errno;
    unlink(draft.c_str());
    return cause;
  }
  return copy_through_draft(path, bytes, replaces);
}

template <class Bytes>
bool write_file(const Path& path, const Bytes& bytes, bool replaces) {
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

void write_bytes(const Path& path, const Spool& bytes) {
  write_file(path, bytes, true);
}

bool create_bytes(const Path& path, const Spool& bytes) {
  return write_file(path, bytes, false);
}

Spool::Spool(Path target) : target_(std::move(target)) {
  namespace fs = std::filesystem;
  std::error_code error;
  Path folder = fs::is_other(target_, error)
                    ? fs::temp_directory_path(error)
                    : fs::weakly_canonical(fs::absolute(target_), error).parent_path();
  while (!fs::exists(folder, error) && folder.has_relative_path()) folder = folder.parent_path();
  descriptor_ = open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
  if (descriptor_ >= 0) return;
  // Not every file system has files without names.
  std::string name = folder / fmt::format("{}XXXXXX{}", draft_prefix, draft_suffix);
  const Uninterrupted whole;
  descriptor_ = mkostemps(name.data(), draft_suffix.size(), O_CLOEXEC);
  if (descriptor_ < 0) fail_to_write(target_, errno);
  unlink(name.c_str());
}

Spool::~Spool() {
  close(descriptor_);
}

void Spool::write_at(std::uint64_t offset, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = pwrite(descriptor_, bytes.data(), bytes.size(), offset);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) fail_to_write(target_, errno);
    bytes.remove_prefix(count);
    offset += count;
  }
  size_ = std::max(size_, offset);
}

void Spool::read(const ByteSink& take) const {
  std::string piece(std::min<std::uint64_t>(size_, 1 << 20), '\0');
  for (std::uint64_t offset = 0; offset < size_;) {
    const ssize_t count = pread(descriptor_, piece.data(), piece.size(), offset);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) fail_to_write(target_, count < 0 ? errno : EIO);
    take({piece.data(), static_cast<std::size_t>(count)});
    offset += count;
  }
}

}  // namespace taskdict
