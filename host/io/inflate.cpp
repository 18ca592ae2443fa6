#include "io/inflate.hpp"

#include <zlib.h>

#include <array>
#include <memory>

namespace taskdict {
namespace {

/// zlib's way to name the wrapping.
int window_bits(Wrapping wrapping) {
  if (wrapping == Wrapping::bare) return -MAX_WBITS;
  return wrapping == Wrapping::gzip ? MAX_WBITS + 16 : MAX_WBITS;
}

}  // namespace

Inflation inflate_pieces(std::string_view packed, Wrapping wrapping,
                         const std::function<void(std::string_view)>& take) {
  z_stream stream{};
  if (inflateInit2(&stream, window_bits(wrapping)) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> release(&stream, inflateEnd);
  std::array<char, 1 << 16> piece{};
  int status = Z_OK;
  while (status == Z_OK) {
    const std::string_view input = packed.substr(0, piece.size());
    stream.next_in = reinterpret_cast<const Bytef*>(input.data());
    stream.avail_in = input.size();
    stream.next_out = reinterpret_cast<Bytef*>(piece.data());
    stream.avail_out = piece.size();
    status = inflate(&stream, Z_NO_FLUSH);
    packed.remove_prefix(input.size() - stream.avail_in);
    take({piece.data(), piece.size() - stream.avail_out});
    // Only the zeros that pad a tape's block may follow the last gzip stream.
    if (status == Z_STREAM_END && wrapping == Wrapping::gzip &&
        packed.find_first_not_of('\0') != packed.npos) {
      status = inflateReset(&stream);
    }
  }
  if (status == Z_STREAM_END) return Inflation::sound;
  return status == Z_BUF_ERROR ? Inflation::cut_short : Inflation::damaged;
}

}  // namespace taskdict
