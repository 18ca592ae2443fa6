#include "core/parallel.hpp"

#include <cblas.h>
#include <omp.h>

#include <atomic>
#include <exception>
#include <mutex>
#include <utility>

#include "core/caller.hpp"

// Only the builds of OpenBLAS that have a pool of threads define this.
extern "C" [[gnu::weak]] int blas_thread_shutdown_();  // NOLINT(readability-identifier-naming)

namespace taskdict {
namespace {

int take_threads_from_blas() noexcept {
  const int available = omp_get_max_threads();
  openblas_set_num_threads(1);
  // Its idle threads would spin on our cores for the first tenth of a second.
  if (blas_thread_shutdown_ != nullptr) blas_thread_shutdown_();
  return available;
}

std::atomic<int> configured_threads = take_threads_from_blas();
thread_local int running_as = 0;
thread_local int callers_threads = 0;
thread_local const std::function<void()>* callers_poll = nullptr;

void poll_and_run(const std::function<void(Index)>& task, Index i) {
  if (callers_poll != nullptr) (*callers_poll)();
  task(i);
}

}  // namespace

Caller::Caller(int threads, std::function<void()> poll)
    : poll_(std::move(poll)),
      outer_poll_(std::exchange(callers_poll, &poll_)),
      outer_threads_(std::exchange(callers_threads, threads)) {}

Caller::~Caller() {
  callers_poll = outer_poll_;
  callers_threads = outer_threads_;
}

void set_thread_count(int threads) {
  configured_threads = std::max(threads, 1);
}

int thread_count() {
  return callers_threads > 0 ? callers_threads : configured_threads.load();
}

int thread_index() {
  return running_as;
}

void parallel_for(Index count, const std::function<void(Index)>& task) {
  if (count <= 1 || thread_count() == 1 || omp_in_parallel() != 0) {
    for (Index i = 0; i < count; ++i) poll_and_run(task, i);
    return;
  }
  std::mutex mutex;
  std::exception_ptr failure;
  std::atomic<Index> failed_task = count;
  const int inherited_threads = callers_threads;
#pragma omp parallel for schedule(dynamic) num_threads(thread_count())
  for (Index i = 0; i < count; ++i) {
    if (i > failed_task) continue;
    running_as = omp_get_thread_num();
    callers_threads = inherited_threads;
    try {
      poll_and_run(task, i);
    } catch (...) {
      const std::scoped_lock lock(mutex);
      if (i < failed_task) {
        failed_task = i;
        failure = std::current_exception();
      }
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace taskdict
