#include "files/gzip.hpp"

#include <zlib.h>

#include <array>
#include <cerrno>
#include <memory>

#include "core/error.hpp"
#include "files/text.hpp"

namespace taskdict {

Path without_gz(const Path& path) {
  return extension_of(path) == ".gz" ? Path(path).replace_extension() : path;
}

std::string read_unpacked(const Path& path) {
  if (extension_of(path) != ".gz") return read_bytes(path);
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rb"), gzclose);
  std::string bytes;
  int status = Z_ERRNO;
  if (file) {
    std::array<char, 1 << 16> piece{};
    for (int count = 0; (count = gzread(file.get(), piece.data(), piece.size())) > 0;) {
      bytes.append(piece.data(), count);
    }
    gzerror(file.get(), &status);
  }
  if (status == Z_ERRNO) {
    throw InputError("{}: cannot read: {}", path.string(), std::generic_category().message(errno));
  }
  if (status != Z_OK) {
    throw InputError("{}: the gzip data are {}", path.string(),
                     status == Z_BUF_ERROR ? "cut short" : "damaged");
  }
  return bytes;
}

}  // namespace taskdict
