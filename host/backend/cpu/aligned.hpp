#pragma once

#include <sys/mman.h>

#include <cstdlib>
#include <memory>
#include <new>
#include <vector>

namespace taskdict::cpu {

/// Uninitialised memory for std::free. It starts at a cache line, since a vector load that
/// straddles two costs two. Large arrays get huge pages, which are quicker to touch first and to
/// look up.
inline void* allocate_aligned(std::size_t bytes) {
  constexpr std::size_t cache_line = 64;
  constexpr std::size_t huge_page = 2 << 20;
  const std::size_t alignment = bytes >= huge_page ? huge_page : cache_line;
  void* memory = nullptr;
  if (posix_memalign(&memory, alignment, bytes) != 0) throw std::bad_alloc();
  if (alignment == huge_page) madvise(memory, bytes, MADV_HUGEPAGE);
  return memory;
}

template <class T>
struct Aligned {
  using value_type = T;
  T* allocate(std::size_t count) { return static_cast<T*>(allocate_aligned(count * sizeof(T))); }
  void deallocate(T* memory, std::size_t) { std::free(memory); }
  bool operator==(const Aligned&) const = default;
};

using AlignedDoubles = std::vector<double, Aligned<double>>;
using AlignedFloats = std::vector<float, Aligned<float>>;

/// An array of trivial elements that is not initialised, so that only the part in use costs time.
template <class T>
class Untouched {
 public:
  explicit Untouched(std::size_t count) : memory_(Aligned<T>().allocate(count)) {}
  T& operator[](std::size_t i) const { return memory_.get()[i]; }

 private:
  struct Release {
    void operator()(T* memory) const { std::free(memory); }
  };
  std::unique_ptr<T, Release> memory_;
};

}  // namespace taskdict::cpu
