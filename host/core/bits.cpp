#include "core/bits.hpp"

#include <array>

#include "core/parallel.hpp"

// The first x86-64 processors had no instruction to count bits, so a plain build does not use it.
#if defined(__x86_64__)
#define TASKDICT_COUNTS_BITS __attribute__((target_clones("popcnt", "default")))
#else
#define TASKDICT_COUNTS_BITS
#endif

namespace taskdict {
namespace {

// Swaps the off-diagonal quarters of the square, then those of each quarter, and so on.
void transpose_square(std::array<Word, 64>& rows) {
  Word low = 0x00000000FFFFFFFFU;
  for (int half = 32; half > 0; half /= 2, low ^= low << half) {
    for (int i = 0; i < 64; i = (i + half + 1) & ~half) {
      const Word differing = (rows[i] >> half ^ rows[i + half]) & low;
      rows[i] ^= differing << half;
      rows[i + half] ^= differing;
    }
  }
}

}  // namespace

Bits Bits::transposed() const {
  Bits result(cols(), rows());
  parallel_blocks(cols(), 64, [&](Index first_col, Index width) {
    for (Index first_row = 0; first_row < rows(); first_row += 64) {
      std::array<Word, 64> square{};
      for (Index i = 0; i < std::min<Index>(64, rows() - first_row); ++i) {
        square[i] = words_(first_row + i, first_col / 64);
      }
      transpose_square(square);
      for (Index k = 0; k < width; ++k) result.words_(first_col + k, first_row / 64) = square[k];
    }
  });
  return result;
}

Matrix<float> Bits::unpacked() const {
  Matrix<float> values(rows(), cols());
  parallel_blocks(rows(), 64, [&](Index first, Index count) {
    for (Index i = first; i < first + count; ++i)
      for_each_one(i, [&](Index k) { values(i, k) = 1; });
  });
  return values;
}

Bits positive_entries(const Matrix<float>& values) {
  Bits bits(values.rows(), values.cols());
  parallel_blocks(values.rows(), 1024, [&](Index first, Index count) {
    for (Index i = first; i < first + count; ++i) {
      for (Index k = 0; k < values.cols(); ++k) bits.set(i, k, values(i, k) > 0);
    }
  });
  return bits;
}

TASKDICT_COUNTS_BITS void count_shared(std::span<const Word> code, ConstBitView codes,
                                       int* counts) {
  for (Index j = 0; j < codes.rows; ++j) {
    int count = 0;
    for (Index w = 0; w < codes.cols; ++w) count += __builtin_popcountll(code[w] & codes(j, w));
    counts[j] = count;
  }
}

TASKDICT_COUNTS_BITS void hamming_distances(std::span<const Word> code, ConstBitView codes,
                                            int* distances) {
  for (Index j = 0; j < codes.rows; ++j) {
    int count = 0;
    for (Index w = 0; w < codes.cols; ++w) count += __builtin_popcountll(code[w] ^ codes(j, w));
    distances[j] = count;
  }
}

}  // namespace taskdict
