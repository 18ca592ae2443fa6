// Bounds on the memory that a small file can ask for. docs/files.md states them.
#pragma once

#include <string>

#include "core/bytes.hpp"

namespace taskdict {

/// The most that may be unpacked from a compressed file, of which `read` bytes are in memory.
class UnpackingLimit {
 public:
  UnpackingLimit(Path path, std::size_t read);

  double bytes() const { return bytes_; }
  void require(double unpacked) const;

 private:
  Path path_;
  double bytes_;
};

/// Refuses a sparse matrix of `stored` values that is too large to be filled with its zeros.
void require_fillable(double rows, double cols, double stored, const std::string& name);

}  // namespace taskdict
