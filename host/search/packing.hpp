// Codes as bytes, the layout of Faiss' binary indexes: bit k is bit k mod 8 of byte ⌊k / 8⌋.
#pragma once

#include <cstdint>

#include "core/bits.hpp"

namespace taskdict {

/// n × ⌈bits / 8⌉. The last byte is padded with zeros.
Matrix<std::uint8_t> packed_bytes(const Bits& codes);
/// n × bits: a byte for each bit, 0 or 1.
Matrix<std::uint8_t> unpacked_bytes(const Bits& codes);

/// The first `bits` bits of each row.
Bits from_packed_bytes(MatrixView<std::uint8_t> bytes, Index bits);

}  // namespace taskdict
