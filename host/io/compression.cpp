#include "io/compression.hpp"

#include <sys/syscall.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <memory>

#include "core/error.hpp"
#include "io/scanner.hpp"
#include "io/text.hpp"

namespace taskdict {
namespace {

constexpr double mebibyte = 0x1p20;
constexpr double always_unpacked = 256 * mebibyte;
constexpr double most_compression = 250;

constexpr double always_filled = 0x1p24;
constexpr double most_filled = 0x1p31;
constexpr double most_entries_a_value = 10'000;

using GzipHandle = std::unique_ptr<gzFile_s, decltype(&gzclose)>;

/// zlib reads only files, and the bytes may have come from a pipe.
GzipHandle open_gzip(std::string_view bytes, const Path& path) {
  constexpr unsigned close_on_exec = 1;  // glibc before 2.27 has neither this flag nor the call.
  const auto copy = static_cast<int>(syscall(SYS_memfd_create, "gzip", close_on_exec));
  for (off_t done = 0; done < std::ssize(bytes);) {
    const ssize_t count = copy < 0 ? -1 : pwrite(copy, &bytes[done], bytes.size() - done, done);
    if (count < 0) {
      const int cause = errno;
      if (copy >= 0) close(copy);
      throw std::system_error(cause, std::generic_category(), path.string() + ": cannot unpack");
    }
    done += count;
  }
  return {gzdopen(copy, "rb"), gzclose};
}

}  // namespace

UnpackingLimit::UnpackingLimit(Path path, std::size_t read)
    : path_(std::move(path)), read_(static_cast<double>(read)) {
  // The size on disk, so that an archive inside a gzip file gains nothing.
  std::error_code pipe_has_none;
  const auto size = std::min<std::uintmax_t>(read, file_size(path_, pipe_has_none));
  bytes_ = std::max(always_unpacked, most_compression * static_cast<double>(size));
}

double UnpackingLimit::credible(double stated) const {
  constexpr double best_deflate_ratio = 1032;
  return std::min({stated, bytes_, best_deflate_ratio * read_});
}

void UnpackingLimit::require(double unpacked) const {
  if (unpacked <= bytes_) return;
  throw input_error(
      "{}: unpacks to more than {:.0f} MiB and {} times its size, which is the limit; if it is "
      "sound, save it uncompressed",
      path_.string(), always_unpacked / mebibyte, most_compression);
}

void require_fillable(double rows, double cols, double stored, const std::string& name) {
  const double limit = std::clamp(most_entries_a_value * stored, always_filled, most_filled);
  if (rows * cols <= limit) return;
  throw input_error(
      "{}: with its zeros the matrix is {:.0f} x {:.0f}, past the limit of {:.0f} entries for a "
      "sparse one of {:.0f} values",
      name, rows, cols, limit, stored);
}

Path without_gz(const Path& path) {
  return extension_of(path) == ".gz" ? Path(path).replace_extension() : path;
}

std::string read_unpacked(const Path& path) {
  std::string packed = read_bytes(path);
  if (!is_gzipped(packed)) return packed;

  const UnpackingLimit limit(path, packed.size());
  const GzipHandle file = open_gzip(packed, path);
  // A gzip file ends in the size of its last stream, modulo 2³².
  const double last_size = load_scalar(&packed[std::max<std::size_t>(packed.size(), 4) - 4],
                                       {ScalarType::unsigned_integer, 4});
  std::string bytes;
  bytes.reserve(static_cast<std::size_t>(limit.credible(last_size)));
  std::array<char, 1 << 16> piece{};
  for (int count = 0; (count = gzread(file.get(), piece.data(), piece.size())) > 0;) {
    limit.require(static_cast<double>(bytes.size() + count));
    bytes.append(piece.data(), count);
  }
  int status = Z_MEM_ERROR;
  gzerror(file.get(), &status);
  if (status == Z_MEM_ERROR) throw std::bad_alloc();
  // `gzread` passes over whatever was appended to the streams, which makes nonsense of that size.
  if (status != Z_OK || last_size > static_cast<double>(bytes.size())) {
    throw input_error("{}: the gzip data are {}", path.string(),
                      status == Z_BUF_ERROR ? "cut short" : "damaged");
  }
  return bytes;
}

}  // namespace taskdict
