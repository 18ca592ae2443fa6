// Compressed files, and bounds on the memory that a small file can ask for. docs/files.md states
// the bounds.
#pragma once

#include "core/bytes.hpp"

namespace taskdict {

constexpr bool is_gzipped(std::string_view bytes) {
  return bytes.starts_with("\x1F\x8B\x08");
}

/// The name that tells the format: `a.npy` for `a.npy.gz`, and any other as it is.
Path without_gz(const Path& path);

/// The file's bytes, unpacked if they are gzipped, whatever its name.
std::string read_unpacked(const Path& path);

/// The most that may be unpacked from a compressed file, of which `read` bytes are in memory.
class UnpackingLimit {
 public:
  UnpackingLimit(Path path, std::size_t read);

  double bytes() const { return bytes_; }
  /// A size that the file states, cut to what deflate could make of its bytes within the limit.
  double credible(double stated) const;
  void require(double unpacked) const;

 private:
  Path path_;
  double read_;
  double bytes_;
};

/// Refuses a sparse matrix of `stored` values that is too large to be filled with its zeros.
void require_fillable(double rows, double cols, double stored, const std::string& name);

}  // namespace taskdict
