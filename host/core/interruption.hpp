// Ends a program at Ctrl-C, but never in the middle of a file.
#pragma once

#include <string>

namespace taskdict {

/// From now on SIGINT, SIGTERM and SIGHUP wait for every `Uninterrupted`, and then end the process
/// as they would have. Writing past the limit on a file's size fails, as on a full disk.
void stop_cleanly_on_signals();

/// What such a signal prints on standard error.
void set_parting_words(std::string words);

/// Marks brief work that must not be left half done. They must not nest: once a signal has come, no
/// new one begins.
class Uninterrupted {
 public:
  Uninterrupted();
  Uninterrupted(const Uninterrupted&) = delete;
  Uninterrupted& operator=(const Uninterrupted&) = delete;
  ~Uninterrupted();
};

}  // namespace taskdict
