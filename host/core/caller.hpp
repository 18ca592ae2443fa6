// What a library call brings to the threads of `parallel_for`. Several callers can work at once.
#pragma once

#include <functional>

namespace taskdict {

/// While it lives, the work that this thread starts has `threads` threads, unless that is 0, and
/// this thread calls `poll` before each task that it takes. `poll` may throw to stop the work.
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
