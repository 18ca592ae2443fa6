// A version 5 file has a header of 128 bytes, which ends in the version and the byte order. Then
// come the variables, each a 32-bit type and size and that many bytes.
#include "files/matlab_check.hpp"

#include <algorithm>

#include "files/inflate.hpp"
#include "files/scanner.hpp"

namespace taskdict {
namespace {

constexpr std::size_t mat_header_size = 128;
constexpr int compressed_type = 15;
constexpr double best_deflate_ratio = 1032;

Index inflated_size(std::string_view packed, const Path& path) {
  Index size = 0;
  const bool sound = inflate_pieces(packed, Wrapping::zlib, [&](std::string_view piece) {
    size += std::ssize(piece);
    return true;
  });
  if (!sound) fail_as_damaged_mat_file(path);
  return size;
}

}  // namespace

double check_mat_file(const Path& path) {
  using namespace std::string_view_literals;
  const std::string bytes = read_bytes(path);
  const std::string header = bytes.substr(0, mat_header_size);
  const bool big_endian = header.ends_with("\1\0MI"sv);
  if (!big_endian && !header.ends_with("\0\1IM"sv)) {
    return best_deflate_ratio * static_cast<double>(bytes.size());
  }
  const ScalarType word{ScalarType::unsigned_integer, 4,
                        big_endian ? std::endian::big : std::endian::little};
  BinaryScanner data(bytes, path, mat_header_size);
  Index largest = 0;
  while (std::ssize(data.remaining()) >= 2 * word.size) {
    const bool compressed = data.number(word) == compressed_type;
    const auto size = static_cast<Index>(data.number(word));
    if (size > std::ssize(data.remaining())) fail_as_damaged_mat_file(path);
    const std::string_view variable = data.take(size);
    largest = std::max(largest, compressed ? inflated_size(variable, path) : size);
  }
  return static_cast<double>(largest);
}

void fail_as_damaged_mat_file(const Path& path) {
  throw InputError("{}: the MAT file is cut short or damaged", path.string());
}

}  // namespace taskdict
