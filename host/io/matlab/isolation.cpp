#include "io/matlab/isolation.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <csignal>
#include <cstdlib>
#include <system_error>

#include "core/error.hpp"

namespace taskdict {
namespace {

/// What the child sends before its bytes.
struct Preface {
  std::size_t size = 0;
  std::size_t is_error = 0;
};

/// `move` is `read` or `write`. Returns whether all the bytes went through.
template <class Move, class Byte>
bool move_all(const Move& move, int pipe, Byte* bytes, std::size_t size) {
  while (size > 0) {
    const ssize_t moved = move(pipe, bytes, size);
    if (moved < 0 && errno == EINTR) continue;
    if (moved <= 0) return false;
    bytes += moved;
    size -= moved;
  }
  return true;
}

void set_soft_limit(int resource, double value) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = std::min(limit.rlim_max, static_cast<rlim_t>(std::min(value, 0x1p62)));
  setrlimit(resource, &limit);
}

[[noreturn]] void serve(int pipe, double seconds, const std::function<std::string()>& work) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  set_soft_limit(RLIMIT_CORE, 0);
  set_soft_limit(RLIMIT_CPU, std::ceil(seconds));
  for (const int fatal : {SIGXCPU, SIGSEGV, SIGBUS, SIGFPE, SIGABRT}) std::signal(fatal, SIG_DFL);
  const int nowhere = open("/dev/null", O_WRONLY);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    if (stream != pipe) dup2(nowhere, stream);
  }
  Preface preface;
  std::string bytes;
  try {
    bytes = work();
  } catch (const InputError& error) {
    preface.is_error = 1;
    bytes = error.what();
  } catch (...) {
    _exit(EXIT_FAILURE);
  }
  preface.size = bytes.size();
  move_all(write, pipe, reinterpret_cast<const char*>(&preface), sizeof preface);
  move_all(write, pipe, bytes.data(), bytes.size());
  _exit(EXIT_SUCCESS);
}

class Child {
 public:
  Child(double seconds, const std::function<std::string()>& work) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) {
      throw std::system_error(errno, std::generic_category(), "cannot open a pipe");
    }
    id_ = fork();
    const int error = errno;
    if (id_ <= 0) close(ends[0]);
    if (id_ == 0) serve(ends[1], seconds, work);
    close(ends[1]);
    if (id_ < 0) throw std::system_error(error, std::generic_category(), "cannot start a process");
    pipe_ = ends[0];
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() {
    close(pipe_);
    while (waitpid(id_, nullptr, 0) < 0 && errno == EINTR) continue;
  }

  /// Ends it otherwise. Counting short waits leaves out the time that the program is suspended.
  bool answers_within(double seconds) const {
    constexpr int milliseconds = 100;
    pollfd answer{pipe_, POLLIN, 0};
    for (auto waits = std::llround(seconds * 1000 / milliseconds); waits > 0; --waits) {
      if (poll(&answer, 1, milliseconds) > 0) return true;
    }
    kill(id_, SIGKILL);
    return false;
  }

  bool receive(void* bytes, std::size_t size) const {
    return move_all(read, pipe_, static_cast<char*>(bytes), size);
  }

 private:
  pid_t id_ = -1;
  int pipe_ = -1;
};

}  // namespace

std::optional<std::string> isolated(double seconds, const std::function<std::string()>& work) {
  const Child child(seconds, work);
  // A deadlock takes no processor time.
  if (!child.answers_within(10 * seconds)) return std::nullopt;
  Preface preface;
  if (!child.receive(&preface, sizeof preface)) return std::nullopt;
  std::string bytes(preface.size, '\0');
  if (!child.receive(bytes.data(), bytes.size())) return std::nullopt;
  if (preface.is_error != 0) throw input_error("{}", bytes);
  return bytes;
}

void allow_memory(double bytes) {
  // The file starts with the pages of address space in use.
  std::array<char, 32> text{};
  const int file = open("/proc/self/statm", O_RDONLY);
  const bool is_known = read(file, text.data(), text.size() - 1) > 0;
  close(file);
  if (!is_known) return;
  const auto used = static_cast<double>(std::strtoll(text.data(), nullptr, 10) * getpagesize());
  set_soft_limit(RLIMIT_AS, used + bytes);
}

}  // namespace taskdict
