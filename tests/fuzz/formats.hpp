#pragma once

#include <functional>
#include <vector>

#include "core/bytes.hpp"

namespace taskdict {

struct FuzzedFormat {
  std::string file;                ///< The name that the reader knows it by.
  std::vector<std::string> seeds;  ///< Each must be accepted.
  /// Throws std::logic_error if what it has read breaks a promise of the reader.
  std::function<void(const Path&)> read;
  /// Packs a mutant into its file, so that it gets past the checksums.
  std::function<std::string(const std::string&)> wrap = {};
  int cost = 1;  ///< It gets this many times fewer rounds.
};

/// Writes any files that the formats need beside their own into `folder`.
std::vector<FuzzedFormat> fuzzed_formats(const Path& folder);

}  // namespace taskdict
