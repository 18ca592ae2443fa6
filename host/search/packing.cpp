#include "search/packing.hpp"

#include "core/parallel.hpp"

namespace taskdict {

Matrix<std::uint8_t> packed_bytes(const Bits& codes) {
  Matrix<std::uint8_t> bytes(codes.rows(), block_count(codes.cols(), 8));
  for (Index i = 0; i < bytes.rows(); ++i) {
    for (Index j = 0; j < bytes.cols(); ++j) {
      bytes(i, j) = static_cast<std::uint8_t>(codes.words()(i, j / 8) >> 8 * (j % 8));
    }
  }
  return bytes;
}

Matrix<std::uint8_t> unpacked_bytes(const Bits& codes) {
  Matrix<std::uint8_t> bytes(codes.rows(), codes.cols());
  for (Index i = 0; i < codes.rows(); ++i) codes.for_each_one(i, [&](Index k) { bytes(i, k) = 1; });
  return bytes;
}

Bits from_packed_bytes(MatrixView<std::uint8_t> bytes, Index bits) {
  Bits codes(bytes.rows, bits);
  for (Index i = 0; i < bytes.rows; ++i) {
    for (Index k = 0; k < bits; k += 8) {
      const Word used = (Word{1} << std::min<Index>(8, bits - k)) - 1;
      codes.words()(i, k / 64) |= (bytes(i, k / 8) & used) << k % 64;
    }
  }
  return codes;
}

}  // namespace taskdict
