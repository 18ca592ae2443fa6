#include "core/interruption.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <forward_list>

namespace taskdict {
namespace {

std::atomic<int> caught_signal = 0;
std::atomic<int> busy_threads = 0;
std::atomic<const std::string*> parting_words = nullptr;

// It runs in a signal handler, and so makes system calls only.
void stop_if_signalled_and_idle() {
  static std::atomic_flag is_stopping;
  const int number = caught_signal;
  if (number == 0 || busy_threads > 0 || is_stopping.test_and_set()) return;
  if (const std::string* words = parting_words) {
    [[maybe_unused]] const auto written = write(STDERR_FILENO, words->data(), words->size());
  }
  std::signal(number, SIG_DFL);
  std::raise(number);
  _exit(128 + number);  // The first process of a container survives its own signals.
}

void leave_uninterrupted() {
  --busy_threads;
  stop_if_signalled_and_idle();
}

}  // namespace

void stop_cleanly_on_signals() {
  std::signal(SIGXFSZ, SIG_IGN);
  struct sigaction action{};
  action.sa_flags = SA_RESTART | SA_NODEFER;
  action.sa_handler = [](int number) {
    caught_signal = number;
    stop_if_signalled_and_idle();
  };
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    // As under nohup, what the caller ignores stays ignored.
    struct sigaction inherited{};
    sigaction(number, nullptr, &inherited);
    if (inherited.sa_handler != SIG_IGN) sigaction(number, &action, nullptr);
  }
}

void set_parting_words(std::string words) {
  // Never freed, since a handler may be reading them, even while the program exits.
  static auto* const all = new std::forward_list<std::string>;
  parting_words = &all->emplace_front(std::move(words));
}

Uninterrupted::Uninterrupted() {
  ++busy_threads;
  if (caught_signal == 0) return;
  leave_uninterrupted();
  for (;;) pause();
}

Uninterrupted::~Uninterrupted() {
  leave_uninterrupted();
}

}  // namespace taskdict
