#include "files/inflate.hpp"

#include <zlib.h>

#include <array>
#include <memory>

namespace taskdict {

bool inflate_pieces(std::string_view packed, Wrapping wrapping,
                    const std::function<bool(std::string_view)>& take) {
  z_stream stream{};
  if (inflateInit2(&stream, wrapping == Wrapping::bare ? -MAX_WBITS : MAX_WBITS) != Z_OK) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<z_stream, int (*)(z_stream*)> release(&stream, inflateEnd);
  std::array<char, 1 << 16> piece{};
  int status = Z_OK;
  while (status == Z_OK) {
    const std::string_view input = packed.substr(stream.total_in, piece.size());
    stream.next_in = reinterpret_cast<const Bytef*>(input.data());
    stream.avail_in = input.size();
    stream.next_out = reinterpret_cast<Bytef*>(piece.data());
    stream.avail_out = piece.size();
    status = inflate(&stream, Z_NO_FLUSH);
    if (!take({piece.data(), piece.size() - stream.avail_out})) return false;
  }
  return status == Z_STREAM_END;
}

}  // namespace taskdict
