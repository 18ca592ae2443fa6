// Aligned arrays, and scratch memory for each thread.
#pragma once

#include <sys/mman.h>

#include <cstdlib>
#include <functional>
#include <memory>
#include <new>
#include <vector>

#include "core/parallel.hpp"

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

/// A Workspace for each thread, made from the arguments, which must outlive this, when the thread
/// first asks. Results must not depend on what a workspace was used for before.
template <class Workspace>
class Workspaces {
 public:
  template <class... Arguments>
  explicit Workspaces(const Arguments&... arguments)
      : make_([&arguments...] { return std::make_unique<Workspace>(arguments...); }),
        made_(thread_count()) {}

  Workspace& own() {
    std::unique_ptr<Workspace>& workspace = made_[thread_index()];
    if (!workspace) workspace = make_();
    return *workspace;
  }

 private:
  std::function<std::unique_ptr<Workspace>()> make_;
  std::vector<std::unique_ptr<Workspace>> made_;
};

/// Runs task(workspace, i) for each of `rows` rows, in parallel.
template <class Workspace, class Task, class... Arguments>
void for_each_row(Index rows, const Task& task, const Arguments&... arguments) {
  Workspaces<Workspace> workspaces(arguments...);
  parallel_blocks(rows, std::clamp<Index>(rows / 256, 8, 1024), [&](Index first, Index count) {
    Workspace& workspace = workspaces.own();
    for (Index i = first; i < first + count; ++i) task(workspace, i);
  });
}

}  // namespace taskdict::cpu
