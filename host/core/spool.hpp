// Files too large to be held in memory while they are made.
#pragma once

#include <cstdint>
#include <functional>
#include "core/bytes.hpp"

namespace taskdict {

/// Takes the next piece of some bytes.
using ByteSink = std::function<void(std::string_view)>;

/// Bytes on their way to a file. They lie on its disk with no name, so that nothing is left of them
/// however the process ends. Errors are those of `write_bytes`, and name that file.
class Spool {
 public:
  explicit Spool(Path target);
  Spool(const Spool&) = delete;
  Spool& operator=(const Spool&) = delete;
  ~Spool();

  std::uint64_t size() const { return size_; }
  int descriptor() const { return descriptor_; }

  void append(std::string_view bytes) { write_at(size_, bytes); }
  void write_at(std::uint64_t offset, std::string_view bytes);
  void read(const ByteSink& take) const;

 private:
  Path target_;
  int descriptor_ = -1;
  std::uint64_t size_ = 0;
};

/// As for bytes in memory. Where the file system allows it, the spool becomes the file with no
/// copy.
void write_bytes(const Path& path, const Spool& bytes);
bool create_bytes(const Path& path, const Spool& bytes);

}  // namespace taskdict
