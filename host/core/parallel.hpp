// Threads. Work is cut into tasks that do not depend on the number of threads, and partial sums are
// added in the order of the tasks, so every thread count gives the same bits. For the same reason
// OpenBLAS is held to one thread, from the start of the program.
#pragma once

#include <algorithm>
#include <functional>

#include "contract/matrix_view.hpp"

namespace taskdict {

/// The default is one a core, or OMP_NUM_THREADS.
void set_thread_count(int threads);
int thread_count();

/// Inside a task, which of the `thread_count()` threads runs it: an index for workspaces.
int thread_index();

/// Runs task(0) … task(count − 1). If some throw, the exception of the first of them is rethrown,
/// and later tasks may not have run. Called from inside a task, it runs on that task's thread.
void parallel_for(Index count, const std::function<void(Index)>& task);

constexpr Index block_count(Index size, Index block) {
  return (size + block - 1) / block;
}

/// Runs task(first, count) on consecutive blocks of at most `block` out of `size` items.
template <class Task>
void parallel_blocks(Index size, Index block, const Task& task) {
  parallel_for(block_count(size, block),
               [&](Index i) { task(i * block, std::min(block, size - i * block)); });
}

}  // namespace taskdict
