#include "io/limits.hpp"

#include <algorithm>

#include "core/error.hpp"

namespace taskdict {
namespace {

constexpr double mebibyte = 0x1p20;
constexpr double always_unpacked = 256 * mebibyte;
constexpr double most_compression = 250;

constexpr double always_filled = 0x1p24;
constexpr double most_filled = 0x1p31;
constexpr double most_entries_a_value = 10'000;

}  // namespace

UnpackingLimit::UnpackingLimit(Path path, std::size_t read) : path_(std::move(path)) {
  // The size on disk, so that an archive inside a gzip file gains nothing.
  std::error_code pipe_has_none;
  const auto size = std::min<std::uintmax_t>(read, file_size(path_, pipe_has_none));
  bytes_ = std::max(always_unpacked, most_compression * static_cast<double>(size));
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

}  // namespace taskdict
