#include "cli/console.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

namespace taskdict {
namespace {

constexpr Index bar_width = 24;
constexpr double seconds_between_bars = 0.1;
constexpr double seconds_between_lines = 5;

bool can_redraw() {
  const char* kind = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

std::string clock_time(double seconds) {
  const auto whole = static_cast<Index>(seconds + 0.999);
  return fmt::format("{}:{:02}", whole / 60, whole % 60);
}

// A closed standard error is no reason to stop the work.
void put(const std::string& text) {
  std::fputs(text.c_str(), stderr);
}

}  // namespace

Console::Console(Communicator& ranks) : ranks_(ranks), is_terminal_(can_redraw()) {}

Console::~Console() {
  erase();
}

void Console::begin(std::string_view stage, Index steps) {
  stage_ = stage;
  steps_ = steps;
  done_ = 0;
  since_begin_.lap();
  if (is_terminal_ && steps != 0) draw("");
}

void Console::advance(std::string_view state) {
  const std::scoped_lock lock(mutex_);
  ranks_.check();
  if (++done_ == steps_) {
    erase();
  } else if (since_drawn_.seconds() >
             (is_terminal_ ? seconds_between_bars : seconds_between_lines)) {
    draw(state);
  }
}

void Console::draw(std::string_view state) {
  if (ranks_.own() != 0) return;
  std::string line = fmt::format("{}, pass {}", stage_, done_);
  if (steps_ != unknown) {
    const Index filled = bar_width * done_ / steps_;
    line = fmt::format("{} [{:#<{}}{:.<{}}] {}/{}", stage_, "", filled, "", bar_width - filled,
                       done_, steps_);
    if (done_ > 0)
      line += ", " + clock_time(since_begin_.seconds() / done_ * (steps_ - done_)) + " left";
  }
  if (!state.empty()) line += fmt::format("  {}", state);
  put(is_terminal_ ? "\r" + line.substr(0, terminal_width() - 1) + "\x1b[K" : line + "\n");
  has_bar_ = is_terminal_;
  since_drawn_.lap();
}

void Console::erase() {
  if (has_bar_) std::fputs("\r\x1b[K", stderr);
  has_bar_ = false;
}

void Console::note(std::string_view line) {
  erase();
  put(fmt::format("{}\n", line));
  since_drawn_.lap();
}

void Console::warn(std::string_view warning) {
  note(fmt::format("warning: {}", warning));
}

}  // namespace taskdict
