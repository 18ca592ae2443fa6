#include "core/parallel.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <ctime>
#include <latch>
#include <set>
#include <thread>

#include "support/support.hpp"

namespace taskdict {

TEST(Parallel, VisitsEachItemOnceAlsoWhenNested) {
  Matrix<int> visits(7, 1001);
  parallel_for(visits.rows(), [&](Index i) {
    parallel_blocks(visits.cols(), 64, [&](Index first, Index count) {
      for (Index j = first; j < first + count; ++j) ++visits(i, j);
    });
  });
  EXPECT_THAT(visits.values(), testing::Each(1));
}

TEST(Parallel, RethrowsTheFailureOfTheFirstTask) {
  const auto task = [](Index i) {
    if (i >= 40) throw input_error("task {}.", i);
  };
  EXPECT_THAT([&] { parallel_for(100, task); }, IsRefusedWith("task 40."));
}

namespace {

// No task ends until all have begun, so each has a thread of its own.
std::set<int> indices_of_threads(int threads) {
  const Caller caller(threads, [] {});
  std::latch begun(threads);
  std::vector<int> indices(threads);
  parallel_for(threads, [&](Index i) {
    begun.arrive_and_wait();
    indices[i] = thread_count() == threads ? thread_index() : -1;
  });
  return {indices.begin(), indices.end()};
}

}  // namespace

TEST(Parallel, GivesEachThreadAnIndexOfItsOwnBelowTheCount) {
  EXPECT_THAT(indices_of_threads(5), testing::ElementsAre(0, 1, 2, 3, 4));
  EXPECT_THAT(indices_of_threads(2), testing::ElementsAre(0, 1));
}

TEST(Parallel, ServesSeveralCallersThroughManyShortLoops) {
  std::atomic<Index> total = 0;
  const auto call = [&] {
    const Caller caller(3, [] {});
    for (int loop = 0; loop < 2000; ++loop) parallel_for(4, [&](Index i) { total += i; });
  };
  std::thread other(call);
  call();
  other.join();
  EXPECT_EQ(total, 2 * 2000 * 6);
}

TEST(Parallel, ThreadsSleepWhileTheyWait) {
  indices_of_threads(4);
  const Caller caller(4, [] {});
  const std::clock_t before = std::clock();
  for (int loop = 0; loop < 50; ++loop) {
    parallel_for(4, [](Index i) { std::this_thread::sleep_for(std::chrono::milliseconds(2 * i)); });
  }
  // Threads that spun would take 0.6 s of processor time.
  EXPECT_LT(std::clock() - before, CLOCKS_PER_SEC / 10);
}

TEST(Parallel, HasThreadsInAForkedChild) {
  indices_of_threads(3);
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    _exit(static_cast<int>(indices_of_threads(3).size()));
  }
  int status = 0;
  waitpid(child, &status, 0);
  EXPECT_EQ(WEXITSTATUS(status), 3);
}

}  // namespace taskdict
