#include "io/gzip.hpp"

#include "core/error.hpp"
#include "io/inflate.hpp"
#include "io/limits.hpp"
#include "io/text.hpp"

namespace taskdict {

Path without_gz(const Path& path) {
  return extension_of(path) == ".gz" ? Path(path).replace_extension() : path;
}

std::string read_unpacked(const Path& path) {
  std::string packed = read_bytes(path);
  if (!is_gzipped(packed)) return packed;

  // gzip states sizes only modulo 2³², so a first pass measures the contents without keeping them.
  const UnpackingLimit limit(path, packed.size());
  std::size_t size = 0;
  const Inflation end = inflate_pieces(packed, Wrapping::gzip, [&](std::string_view piece) {
    limit.require(static_cast<double>(size += piece.size()));
  });
  if (end != Inflation::sound) {
    throw input_error("{}: the gzip data are {}", path.string(),
                      end == Inflation::cut_short ? "cut short" : "damaged");
  }
  std::string bytes;
  bytes.reserve(size);
  inflate_pieces(packed, Wrapping::gzip, [&](std::string_view piece) { bytes += piece; });
  return bytes;
}

}  // namespace taskdict
