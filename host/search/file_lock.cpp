#include "search/file_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace taskdict {
namespace {

bool is_still_at(const Path& path, int descriptor) {
  struct stat held = {};
  struct stat named = {};
  return fstat(descriptor, &held) == 0 && stat(path.c_str(), &named) == 0 &&
         held.st_dev == named.st_dev && held.st_ino == named.st_ino;
}

}  // namespace

// The last holder may have replaced the file, and then it is the new one that must be locked.
FileLock::FileLock(const Path& path) {
  for (std::error_code error; std::filesystem::is_regular_file(path, error); close(descriptor_)) {
    descriptor_ = open(path.c_str(), O_RDWR | O_CLOEXEC);  // As NFS needs for this lock.
    if (descriptor_ < 0) descriptor_ = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor_ < 0) return;  // Reading it will give the reason.
    if (flock(descriptor_, LOCK_EX) == 0) {
      if (is_still_at(path, descriptor_)) return;
    } else if (const int cause = errno; cause != EINTR) {
      close(descriptor_);
      throw std::system_error(cause, std::generic_category(), path.string() + ": cannot lock");
    }
  }
  descriptor_ = -1;
}

FileLock::~FileLock() {
  if (descriptor_ >= 0) close(descriptor_);
}

}  // namespace taskdict
