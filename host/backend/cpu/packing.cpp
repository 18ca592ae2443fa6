#include <array>

#include "backend/cpu/operations.hpp"
#include "core/parallel.hpp"

namespace taskdict::cpu {
namespace {

constexpr Index packing_block = 256;

// Each byte's eight bits, as floats.
constexpr auto unpacked_bytes = [] {
  std::array<std::array<float, 8>, 256> table{};
  for (int byte = 0; byte < 256; ++byte) {
    for (int bit = 0; bit < 8; ++bit) table[byte][bit] = static_cast<float>(byte >> bit & 1);
  }
  return table;
}();

}  // namespace

void pack(ConstView values, BitView bits) {
  parallel_blocks(values.rows, packing_block, [&](Index first, Index count) {
    for (Index i = first; i < first + count; ++i) {
      for (Index w = 0; w < bits.cols; ++w) {
        Word word = 0;
        for (Index k = 0; k < std::min<Index>(64, values.cols - 64 * w); ++k) {
          word |= static_cast<Word>(values(i, 64 * w + k) > 0) << k;
        }
        bits(i, w) = word;
      }
    }
  });
}

void unpack(ConstBitView bits, View values) {
  parallel_blocks(values.rows, packing_block, [&](Index first, Index count) {
    for (Index i = first; i < first + count; ++i) {
      const auto eight = [&](Index k) {
        return unpacked_bytes[bits(i, k / 64) >> k % 64 & 255].data();
      };
      Index k = 0;
      for (; k + 8 <= values.cols; k += 8) std::copy_n(eight(k), 8, &values(i, k));
      if (k < values.cols) std::copy_n(eight(k), values.cols - k, &values(i, k));
    }
  });
}

}  // namespace taskdict::cpu
