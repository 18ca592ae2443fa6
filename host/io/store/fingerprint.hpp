#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "core/communicator.hpp"

namespace taskdict {

/// A hash of data, by which a resumed run knows them. It is XXH3, and so the same in every build.
/// Stored checkpoints hold such hashes: what goes into one, and in what order, must stay.
class Fingerprint {
 public:
  /// Where one piece ends and the next begins counts too.
  Fingerprint& add(std::string_view bytes);
  Fingerprint& add(std::uint64_t number) { return add<std::uint64_t>({&number, 1}); }
  template <class T>
  Fingerprint& add(std::span<const T> items) {
    return add(std::string_view(reinterpret_cast<const char*>(items.data()), items.size_bytes()));
  }

  /// One piece, of which each rank gives its part. Only the state of the hash goes round.
  Fingerprint& add_shared(std::span<const float> part, Communicator& ranks);

  std::uint64_t value() const { return value_; }

 private:
  std::uint64_t value_ = 0;
};

}  // namespace taskdict
