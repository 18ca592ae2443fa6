#pragma once

#include <bit>
#include <cstdint>
#include "io/mesh/mesh.hpp"

namespace taskdict {

/// Numbers distinct positions in their order of appearance. It is an open hash table, since a large
/// scan would spend most of its reading in the nodes of std::unordered_map.
class PositionTable {
 public:
  int number_of(const Point& point) {
    if (2 * positions_.size() >= slots_.size()) {
      slots_.assign(std::max<std::size_t>(4 * slots_.size(), 1024), -1);
      for (int i = 0; i < std::ssize(positions_); ++i) slot_of(positions_[i]) = i;
    }
    int& slot = slot_of(point);
    if (slot < 0) {
      slot = static_cast<int>(positions_.size());
      positions_.push_back(point);
    }
    return slot;
  }

  Index size() const { return std::ssize(positions_); }
  std::vector<Point> positions() && { return std::move(positions_); }

 private:
  int& slot_of(const Point& point) {
    std::uint64_t hash = 0;
    for (const double coordinate : point) {
      hash =
          (hash ^ std::bit_cast<std::uint64_t>(coordinate + 0.0)) * 0x9E3779B97F4A7C15;  // −0 is 0.
      hash ^= hash >> 32;
    }
    for (hash *= 0x9E3779B97F4A7C15, hash >>= 32;; ++hash) {
      int& slot = slots_[hash & (slots_.size() - 1)];
      if (slot < 0 || positions_[slot] == point) return slot;
    }
  }

  std::vector<Point> positions_;
  std::vector<int> slots_;
};

}  // namespace taskdict
