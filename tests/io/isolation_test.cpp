#include "io/matlab/isolation.hpp"

#include <unistd.h>

#include <csignal>

#include "fixture.hpp"

namespace taskdict {
namespace {

TEST(Isolation, PassesOnTheAnswerOrTheInputError) {
  const std::string long_answer(1 << 20, 'a');
  EXPECT_TRUE(isolated(60, [&] { return std::string(long_answer); }) == long_answer);
  EXPECT_REFUSED(isolated(60, []() -> std::string { throw input_error("a.mat: bad"); }),
                 "a.mat: bad");
}

TEST(Isolation, OutlivesACrashALoopADeadlockAndGreed) {
  EXPECT_FALSE(isolated(60, [] { return std::to_string(std::raise(SIGSEGV)); }));
  EXPECT_FALSE(isolated(1, [] {
    for (const volatile bool goes_on = true; goes_on;) continue;
    return std::string();
  }));
  EXPECT_FALSE(isolated(0.02, [] { return std::to_string(pause()); }));
  EXPECT_FALSE(isolated(1, [] {
    allow_memory(1 << 20);
    return std::string(1 << 28, 'a');
  }));
}

}  // namespace
}  // namespace taskdict
