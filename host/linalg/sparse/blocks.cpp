#include "linalg/sparse/blocks.hpp"

#include <sys/mman.h>

namespace taskdict {

void prefer_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t page = std::size_t{2} << 20;
  if (std::align(page, page, memory, bytes) != nullptr) {
    madvise(memory, bytes / page * page, MADV_HUGEPAGE);
  }
#endif
}

BlockStore::BlockStore(Index length, Index capacity)
    : length_(length), rows_(std::make_unique_for_overwrite<BlockRow[]>(length * capacity)) {
  prefer_huge_pages(rows_.get(), length * capacity * sizeof(BlockRow));
}

Block BlockStore::add() {
  return blocks_.emplace_back(rows_.get() + std::ssize(blocks_) * length_, length_);
}

}  // namespace taskdict
