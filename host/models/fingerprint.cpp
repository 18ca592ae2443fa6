#include "models/fingerprint.hpp"

#include <xxhash.h>

namespace taskdict {

Fingerprint& Fingerprint::add(std::string_view bytes) {
  value_ = XXH3_64bits_withSeed(bytes.data(), bytes.size(), value_);
  return *this;
}

}  // namespace taskdict
