// Keeps commands that run at once from spoiling each other's output.
#pragma once

#include <vector>

#include "core/bytes.hpp"

namespace taskdict {

/// Waits until no other such lock is on the file at `path`, if there is one. It serves a file that
/// is read, changed and then replaced by `write_bytes`; those that only read it need none.
class FileLock {
 public:
  explicit FileLock(const Path& path);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

 private:
  int descriptor_ = -1;
};

/// Reserves an output for the length of a long command, by a lock on a file that is there
/// meanwhile. Where that file cannot be made or locked, nothing is reserved.
class Reservation {
 public:
  /// Throws InputError, which names `output`, if another has reserved it.
  Reservation(const Path& output, Path lock_file);
  Reservation(const Reservation&) = delete;
  Reservation& operator=(const Reservation&) = delete;
  ~Reservation();

 private:
  Path lock_file_;
  std::vector<Path> new_folders_;  // The deepest first. They go again if they stay empty.
  int descriptor_ = -1;
};

}  // namespace taskdict
