#pragma once

#include <cstddef>
#include <new>
#include <vector>

namespace taskdict::cpu {

/// A vector load that straddles two cache lines costs two.
constexpr std::align_val_t cache_line{64};

template <class T>
struct CacheAligned {
  using value_type = T;
  T* allocate(std::size_t count) {
    return static_cast<T*>(::operator new(count * sizeof(T), cache_line));
  }
  void deallocate(T* memory, std::size_t) { ::operator delete(memory, cache_line); }
  bool operator==(const CacheAligned&) const = default;
};

using AlignedDoubles = std::vector<double, CacheAligned<double>>;

}  // namespace taskdict::cpu
