#include "core/parallel.hpp"

#include <sched.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdlib>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace taskdict {
namespace {

int default_thread_count() noexcept {
  const char* given = std::getenv("OMP_NUM_THREADS");
  if (const long count = given == nullptr ? 0 : std::strtol(given, nullptr, 10); count > 0)
    return static_cast<int>(std::min(count, 4096L));
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

std::atomic<int> configured_threads = default_thread_count();
thread_local int running_as = 0;
thread_local bool is_in_loop = false;
thread_local int callers_threads = 0;
thread_local const std::function<void()>* callers_poll = nullptr;

void poll_and_run(const std::function<void(Index)>& task, Index i) {
  if (callers_poll != nullptr) (*callers_poll)();
  task(i);
}

/// One `parallel_for`. Its threads take the tasks in order.
struct SharedLoop {
  const std::function<void(Index)>& task;
  std::atomic<Index> end;  // The count, or the first task that has failed.
  const int threads = thread_count();
  std::atomic<Index> next = 0;
  std::mutex mutex = {};
  std::exception_ptr failure = {};

  void take_tasks() {
    is_in_loop = true;
    for (Index i = next++; i < end; i = next++) {
      try {
        poll_and_run(task, i);
      } catch (...) {
        const std::scoped_lock lock(mutex);
        if (i >= end) continue;
        end = i;
        failure = std::current_exception();
      }
    }
    is_in_loop = false;
  }
};

/// The helpers of one calling thread. A loop waits only for those that have joined it, so one that
/// finds no free core delays nothing.
class ThreadPool {
 public:
  ThreadPool() = default;
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool() {
    publish(nullptr, closing);
    for (std::thread& helper : helpers_) helper.join();
  }

  bool survives() const { return process_ == getpid(); }

  void run(SharedLoop& loop, int helpers) {
    while (std::ssize(helpers_) < helpers) helpers_.emplace_back([this] { help(); });
    publish(&loop, helpers);
    loop.take_tasks();
    {
      const std::scoped_lock lock(mutex_);
      seats_ = 0;
    }
    wait(left_, [&] { return working_ == 0; });
  }

 private:
  static constexpr int closing = -1;

  void publish(SharedLoop* loop, int seats) {
    {
      const std::scoped_lock lock(mutex_);
      loop_ = loop;
      seats_ = seats;
    }
    published_.notify_all();
  }

  // Sleeps, after looking for about as long as it takes to wake a sleeping thread.
  template <class Condition>
  std::unique_lock<std::mutex> wait(std::condition_variable& signal, const Condition& holds) {
    using Clock = std::chrono::steady_clock;
    const auto until = Clock::now() + std::chrono::microseconds(50);
    while (!holds() && Clock::now() < until) continue;
    std::unique_lock lock(mutex_);
    signal.wait(lock, holds);
    return lock;
  }

  void help() {
    for (;;) {
      std::unique_lock lock = wait(published_, [&] { return seats_ != 0; });
      if (seats_ == closing) return;
      running_as = seats_--;
      ++working_;
      SharedLoop& loop = *loop_;
      lock.unlock();
      callers_threads = loop.threads;
      loop.take_tasks();
      lock.lock();
      if (--working_ == 0) left_.notify_one();
    }
  }

  const pid_t process_ = getpid();
  std::vector<std::thread> helpers_;
  std::mutex mutex_;  // Held for every change of the last three members.
  std::condition_variable published_;
  std::condition_variable left_;
  SharedLoop* loop_ = nullptr;
  std::atomic<int> seats_ = 0;  // So many more helpers may join the loop.
  std::atomic<int> working_ = 0;
};

// A forked child has none of its parent's helpers, so it can neither use nor end that pool.
ThreadPool& own_pool() {
  constexpr auto end = [](ThreadPool* pool) {
    if (pool->survives()) delete pool;
  };
  thread_local std::unique_ptr<ThreadPool, decltype(end)> pool;
  if (!pool || !pool->survives()) pool.reset(new ThreadPool);
  return *pool;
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
  if (count <= 1 || thread_count() == 1 || is_in_loop) {
    for (Index i = 0; i < count; ++i) poll_and_run(task, i);
    return;
  }
  SharedLoop loop = {task, count};
  own_pool().run(loop, static_cast<int>(std::min<Index>(loop.threads, count)) - 1);
  if (loop.failure) std::rethrow_exception(loop.failure);
}

}  // namespace taskdict
