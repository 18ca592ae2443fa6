// A version 5 file has a header of 128 bytes, which ends in the version and the byte order. Then
// come the variables, each a 32-bit type and size and that many bytes.
#include "io/matlab/matlab_check.hpp"

#include <algorithm>

#include "io/inflate.hpp"
#include "io/limits.hpp"
#include "io/scanner.hpp"

namespace taskdict {
namespace {

constexpr std::size_t mat_header_size = 128;
constexpr int compressed_type = 15;
constexpr double best_deflate_ratio = 1032;

}  // namespace

MatBounds check_mat_file(std::string_view bytes, const Path& path) {
  using namespace std::string_view_literals;
  const UnpackingLimit limit(path, bytes.size());
  const auto file_bytes = static_cast<double>(bytes.size());
  const std::string_view header = bytes.substr(0, mat_header_size);
  const bool big_endian = header.ends_with("\1\0MI"sv);
  if (!big_endian && !header.ends_with("\0\1IM"sv)) {
    return {file_bytes, std::min(limit.bytes(), best_deflate_ratio * file_bytes)};
  }
  const ScalarType word{ScalarType::unsigned_integer, 4,
                        big_endian ? std::endian::big : std::endian::little};
  BinaryScanner data(bytes, path, mat_header_size);
  double unpacked = 0;
  const auto count = [&](std::string_view piece) {
    limit.require(unpacked += static_cast<double>(piece.size()));
  };
  while (std::ssize(data.remaining()) >= 2 * word.size) {
    const bool compressed = data.number(word) == compressed_type;
    const auto size = static_cast<Index>(data.number(word));
    if (size > std::ssize(data.remaining())) fail_as_damaged_mat_file(path);
    const std::string_view variable = data.take(size);
    if (!compressed) {
      count(variable);
    } else if (inflate_pieces(variable, Wrapping::zlib, count) != Inflation::sound) {
      fail_as_damaged_mat_file(path);
    }
  }
  return {file_bytes, unpacked};
}

void fail_as_damaged_mat_file(const Path& path) {
  throw input_error("{}: the MAT file is cut short or damaged", path.string());
}

}  // namespace taskdict
