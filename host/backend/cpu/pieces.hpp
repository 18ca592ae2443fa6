#pragma once

#include <algorithm>
#include <vector>

#include "contract/options.hpp"

namespace taskdict::cpu {

/// Consecutive rows of one segment: enough for a task, and few enough for a float32 sum.
struct Piece {
  Index segment;
  Index first;
  Index count;
};

inline std::vector<Piece> cut_into_pieces(const Segments& segments, Index most_rows) {
  std::vector<Piece> pieces;
  for (Index s = 0; s < segments.count; ++s) {
    const Index end = segments.offsets[s + 1];
    for (Index first = segments.offsets[s]; first < end; first += most_rows) {
      pieces.push_back({s, first, std::min(most_rows, end - first)});
    }
  }
  return pieces;
}

}  // namespace taskdict::cpu
