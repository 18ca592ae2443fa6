#pragma once

#include <algorithm>
#include <list>

#include "backend/cpu/aligned.hpp"

namespace taskdict::cpu {

/// Keeps a few released arrays of some megabytes for the next block of rows, since the first touch
/// of fresh pages can cost as much as the work that is done in them.
class MemoryPool {
 public:
  MemoryPool() = default;
  MemoryPool(const MemoryPool&) = delete;
  MemoryPool& operator=(const MemoryPool&) = delete;
  ~MemoryPool() { keep_at_most(0); }

  void* allocate(std::size_t bytes) {
    if (bytes < least_block || bytes > largest_block) return allocate_aligned(bytes);
    auto block = std::ranges::find_if(
        idle_, [&](const Block& idle) { return idle.bytes >= bytes && idle.bytes / 2 <= bytes; });
    if (block == idle_.end()) {
      lent_.push_front({allocate_aligned(bytes), bytes});
    } else {
      idle_bytes_ -= block->bytes;
      lent_.splice(lent_.begin(), idle_, block);
    }
    return lent_.front().memory;
  }

  void release(void* memory) noexcept {
    const auto block = std::ranges::find(lent_, memory, &Block::memory);
    if (block == lent_.end()) return std::free(memory);
    idle_bytes_ += block->bytes;
    idle_.splice(idle_.begin(), lent_, block);
    keep_at_most(4 * largest_block);
  }

 private:
  static constexpr std::size_t least_block = 1 << 20;
  static constexpr std::size_t largest_block = 32 << 20;

  struct Block {
    void* memory;
    std::size_t bytes;
  };

  void keep_at_most(std::size_t bytes) noexcept {
    for (; idle_bytes_ > bytes; idle_.pop_back()) {
      idle_bytes_ -= idle_.back().bytes;
      std::free(idle_.back().memory);
    }
  }

  std::list<Block> lent_;
  std::list<Block> idle_;  // The latest first.
  std::size_t idle_bytes_ = 0;
};

}  // namespace taskdict::cpu
