#include "io/file_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "core/error.hpp"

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

Reservation::Reservation(const Path& output, Path lock_file) : lock_file_(std::move(lock_file)) {
  std::error_code error;
  const Path parent = lock_file_.parent_path();
  for (Path folder = parent; folder.has_relative_path() && !exists(folder, error);
       folder = folder.parent_path()) {
    new_folders_.push_back(folder);
  }
  create_directories(parent, error);
  while ((descriptor_ = open(lock_file_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) >= 0) {
    const bool is_taken = flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    if (!is_taken && is_still_at(lock_file_, descriptor_)) return;
    close(descriptor_);
    if (is_taken) {
      throw input_error(
          "{}: another taskdict is writing it; wait for that, or choose another --out",
          output.string());
    }
  }
}

Reservation::~Reservation() {
  if (descriptor_ >= 0) {
    unlink(lock_file_.c_str());
    close(descriptor_);
  }
  for (const Path& folder : new_folders_) rmdir(folder.c_str());
}

}  // namespace taskdict
