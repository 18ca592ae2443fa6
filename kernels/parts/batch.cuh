// How the solvers share out rows and working memory. A first pass keeps each warp's state in shared
// memory, and defers the rows whose supports outgrow it to a second pass in global memory.
#pragma once

#include "parts/warp.cuh"

namespace taskdict::kernels {

/// Row numbers, in the order in which warps happened to add them. No result depends on that order.
struct RowList {
  int* rows = nullptr;
  int* count = nullptr;

  __device__ void add(Index row) const {
    if (lane() == 0) rows[atomicAdd(count, 1)] = static_cast<int>(row);
  }
};

/// The rows that a launch works on: those of `list` if it has one, and otherwise 0 … limit − 1.
struct LaunchRows {
  Index limit = 0;
  RowList list;

  __device__ Index count() const { return list.rows == nullptr ? limit : *list.count; }
  __device__ Index operator[](Index i) const { return list.rows == nullptr ? i : list.rows[i]; }
};

/// A template argument, so that the compiler knows each pointer's address space.
enum class Memory { shared, global };

/// The blocks that a solver must fit on a multiprocessor, which allows a thread 128 or 168
/// registers. Left to choose, ptxas spills registers in order to fit more.
template <Memory memory>
constexpr int solver_blocks = memory == Memory::shared ? 4 : 3;

/// The same for the coder with a tableau: as many as an H100 has shared memory for.
constexpr int tableau_blocks = 6;

/// Equal slices of memory, one for each warp.
template <Memory memory>
struct Workspace {
  Index doubles = 0;  ///< In a slice.
  double* global = nullptr;

  __device__ double* slice() const {
    if constexpr (memory == Memory::shared) {
      return shared_memory() + warp_in_block() * doubles;
    } else {
      return global + warp_in_grid() * doubles;
    }
  }
};

/// Cuts arrays off the front of a slice.
class Arena {
 public:
  __device__ explicit Arena(double* memory) : next_(memory) {}

  template <class T>
  static constexpr Index doubles_for(Index count) {
    return (count * sizeof(T) + sizeof(double) - 1) / sizeof(double);
  }

  template <class T>
  __device__ T* take(Index count) {
    T* array = reinterpret_cast<T*>(next_);
    next_ += doubles_for<T>(count);
    return array;
  }

 private:
  double* next_;
};

}  // namespace taskdict::kernels
