#include "io/store/fingerprint.hpp"

#define XXH_STATIC_LINKING_ONLY  // For the size of the state.
#include <xxhash.h>

#include <cstring>

namespace taskdict {

Fingerprint& Fingerprint::add(std::string_view bytes) {
  value_ = XXH3_64bits_withSeed(bytes.data(), bytes.size(), value_);
  return *this;
}

Fingerprint& Fingerprint::add_shared(std::span<const float> part, Communicator& ranks) {
  if (ranks.count() == 1) return add(part);
  XXH3_state_t state{};
  XXH3_64bits_reset_withSeed(&state, value_);
  const unsigned char* secret = state.extSecret;  // Its one address, which is each process's own.
  for (Index rank = 0; rank < ranks.count(); ++rank) {
    if (rank == ranks.own()) XXH3_64bits_update(&state, part.data(), part.size_bytes());
    std::string bytes(reinterpret_cast<const char*>(&state), sizeof state);
    ranks.broadcast(bytes, rank);
    std::memcpy(&state, bytes.data(), sizeof state);
    state.extSecret = secret;
  }
  value_ = XXH3_64bits_digest(&state);
  return *this;
}

}  // namespace taskdict
