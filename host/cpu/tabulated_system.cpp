#include "cpu/tabulated_system.hpp"

#include <utility>

namespace taskdict::cpu {
namespace {

constexpr int atom_bits = 10;
constexpr std::size_t largest_support = 12;
constexpr std::size_t first_slots = 1 << 10;
constexpr std::size_t most_slots = 1 << 16;  // At most 48 MB of inverses a thread.
constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15U;

}  // namespace

bool supports_recur(ConstView codes) {
  if (codes.cols >= 1 << atom_bits) return false;
  const Index samples = std::min<Index>(codes.rows, 1024);
  std::vector<int> support(codes.cols);
  std::vector<std::uint64_t> hashes(samples);
  Index too_large = 0;
  for (Index i = 0; i < samples; ++i) {
    const std::size_t size =
        simd().nonzeros(codes.row(i * codes.rows / samples), codes.cols, support.data());
    if (size > largest_support) ++too_large;
    for (std::size_t j = 0; j < size; ++j) hashes[i] = (hashes[i] + support[j] + 1) * golden_ratio;
  }
  std::ranges::sort(hashes);
  const Index repeats = std::ssize(std::ranges::unique(hashes));
  return repeats * 8 > samples && too_large * 16 < samples;
}

TabulatedSystem::TabulatedSystem(const Gram& gram)
    : support_(gram.atoms()), direct_(gram), slots_(first_slots) {}

void TabulatedSystem::solve(const double* right, double* solution) {
  if (size_ == 0) return;
  if (size_ > largest_support) {
    direct_.assign(support());
    direct_.solve(right, solution);
    return;
  }
  Key key;
  for (const int atom : support()) {
    key.high = key.high << atom_bits | key.low >> (64 - atom_bits);
    key.low = key.low << atom_bits | (atom + 1);
  }
  const Index width = padded(size_);
  simd_.combine({find_inverse(key), width, width}, right, size_, solution);
}

TabulatedSystem::Slot& TabulatedSystem::probe(Key key) {
  const std::uint64_t mixed = (key.low ^ key.low >> 29 ^ key.high << 7) * golden_ratio;
  for (std::size_t i = mixed >> 40;; ++i) {
    Slot& slot = slots_[i & (slots_.size() - 1)];
    if (slot.key == key || slot.key == Key()) return slot;
  }
}

const double* TabulatedSystem::find_inverse(Key key) {
  if (const Slot& slot = probe(key); slot.key == key) return &inverses_[slot.offset];
  if (2 * ++filled_ > std::ssize(slots_)) make_room();
  const Index offset = std::ssize(inverses_);
  probe(key) = {key, offset};
  inverses_.resize(offset + size_ * padded(size_));
  direct_.assign(support());
  direct_.invert(&inverses_[offset]);
  return &inverses_[offset];
}

void TabulatedSystem::make_room() {
  if (slots_.size() == most_slots) {
    std::ranges::fill(slots_, Slot());
    inverses_.clear();
    filled_ = 1;
    return;
  }
  for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(4 * slots_.size()))) {
    if (slot.key != Key()) probe(slot.key) = slot;
  }
}

}  // namespace taskdict::cpu
