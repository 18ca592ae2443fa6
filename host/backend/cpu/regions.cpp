#include "backend/cpu/regions.hpp"

#include <cstring>

namespace taskdict::cpu {

RegionTable::RegionTable() : slots_(slot_count), store_(capacity) {
  store_[0] = {
      .support = {.used = {}, .negative = {1}}, .atoms = {}, .negative = 0, .size = 0, .width = 0};
}

void RegionTable::clear() {
  for (auto& slot : slots_) slot.store(0, std::memory_order_relaxed);
  filled_ = 1;
  count_ = 0;
}

const Region* RegionTable::find(const SignedSupport& support) const {
  for (std::size_t slot = first_slot(support);; slot = (slot + 1) % slot_count) {
    const Region* region = at(slot);
    if (region->support == support) return region;
    if (region == &store_[0]) return nullptr;
  }
}

// Two threads may insert the same region at once, which only wastes its room.
void RegionTable::insert(const Region& region, Index room) {
  if (filled_ > capacity || 4 * count_++ > 3 * Index{slot_count}) return;
  const Index place = filled_.fetch_add(room, std::memory_order_relaxed);
  if (place + room > capacity) return;
  std::memcpy(&store_[place], &region, room * sizeof(Region));
  for (std::size_t slot = first_slot(region.support);; slot = (slot + 1) % slot_count) {
    std::uint32_t free = 0;
    if (slots_[slot].compare_exchange_strong(free, place, std::memory_order_release)) return;
  }
}

bool supports_recur(ConstView codes) {
  if (codes.cols > most_tabulated_atoms) return false;
  const Index samples = std::min<Index>(codes.rows, 256);
  std::vector<int> support(codes.cols);
  std::vector<std::uint64_t> hashes(samples);
  Index too_large = 0;
  for (Index i = 0; i < samples; ++i) {
    const Index size =
        simd().nonzeros(codes.row(i * codes.rows / samples), codes.cols, support.data());
    if (size > largest_tabulated_support) ++too_large;
    for (Index j = 0; j < size; ++j) hashes[i] = (hashes[i] + support[j] + 1) * 0x9E3779B97F4A7C15U;
  }
  std::ranges::sort(hashes);
  const Index repeats = std::ssize(std::ranges::unique(hashes));
  return repeats * 64 > samples && too_large * 2 < samples;
}

}  // namespace taskdict::cpu
