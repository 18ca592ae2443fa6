#include "io/scalar.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

namespace taskdict {
namespace {

template <class T>
T load(const char* bytes, std::endian order) {
  std::array<char, sizeof(T)> copy{};
  std::memcpy(copy.data(), bytes, sizeof(T));
  if (order != std::endian::native) std::ranges::reverse(copy);
  return std::bit_cast<T>(copy);
}

template <class Signed>
double load_integer(const char* bytes, ScalarType type) {
  return type.kind == ScalarType::signed_integer
             ? static_cast<double>(load<Signed>(bytes, type.order))
             : static_cast<double>(load<std::make_unsigned_t<Signed>>(bytes, type.order));
}

/// IEEE 754 binary16: a sign, 5 bits of exponent with bias 15, and 10 bits of fraction.
double from_half(std::uint16_t bits) {
  using Limits = std::numeric_limits<double>;
  const int exponent = (bits >> 10) & 0x1F;
  const int fraction = bits & 0x3FF;
  double magnitude = fraction * 0x1p-24;
  if (exponent == 0x1F) {
    magnitude = fraction == 0 ? Limits::infinity() : Limits::quiet_NaN();
  } else if (exponent > 0) {
    magnitude = (0x400 + fraction) * 0x1p-25 * (1 << exponent);
  }
  return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

}  // namespace

double load_scalar(const char* bytes, ScalarType type) {
  if (type.kind == ScalarType::real) {
    if (type.size == 2) return from_half(load<std::uint16_t>(bytes, type.order));
    if (type.size == 4) return load<float>(bytes, type.order);
    if (type.size == 8) return load<double>(bytes, type.order);
    return static_cast<double>(load<long double>(bytes, type.order));
  }
  if (type.size == 1) return load_integer<std::int8_t>(bytes, type);
  if (type.size == 2) return load_integer<std::int16_t>(bytes, type);
  if (type.size == 4) return load_integer<std::int32_t>(bytes, type);
  return load_integer<std::int64_t>(bytes, type);
}

}  // namespace taskdict
