#pragma once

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

}  // namespace taskdict
