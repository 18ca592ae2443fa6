// Numbers as binary files store them.
#pragma once

#include <bit>

namespace taskdict {

static_assert(std::endian::native == std::endian::little, "the binary formats assume this order");

struct ScalarType {
  enum Kind { signed_integer, unsigned_integer, real };

  Kind kind = real;
  int size = 4;  ///< In bytes: 1, 2, 4 or 8; for a real 2, 4, 8 or that of long double.
  std::endian order = std::endian::little;
};

/// The number at `bytes`, which need no alignment.
double load_scalar(const char* bytes, ScalarType type);

}  // namespace taskdict
