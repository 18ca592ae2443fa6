// Threads. Work is cut into tasks that do not depend on the number of threads, and partial sums are
// added in the order of the tasks, so every thread count gives the same bits.
#pragma once

#include <algorithm>
#include <functional>

#include "contract/matrix_view.hpp"

namespace taskdict {

/// For the program, which owns its process. The default is one a core, or OMP_NUM_THREADS.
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

/// While it lives, the work that this thread starts has `threads` threads, unless that is 0, and
/// this thread calls `poll` before each task that it takes. `poll` may throw to stop the work.
/// Several callers can work at once.
class Caller {
 public:
  Caller(int threads, std::function<void()> poll);
  Caller(const Caller&) = delete;
  Caller& operator=(const Caller&) = delete;
  ~Caller();

 private:
  std::function<void()> poll_;
  const std::function<void()>* outer_poll_;
  int outer_threads_;
};

}  // namespace taskdict
