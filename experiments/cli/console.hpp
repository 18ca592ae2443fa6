#pragma once

#include <mutex>
#include <string>

#include "core/run.hpp"
#include "core/stopwatch.hpp"

namespace taskdict {

/// Progress and warnings on standard error. A terminal gets a bar that is redrawn and then erased;
/// a log gets a line every few seconds. Of several ranks, only the first shows its progress.
class Console final : public Monitor {
 public:
  explicit Console(Communicator& ranks);
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console() override;

  void begin(std::string_view stage, Index steps) override;
  /// Throws the error of another rank that has failed.
  void advance(std::string_view state) override;
  void note(std::string_view line) override;
  void warn(std::string_view warning) override;

 private:
  void draw(std::string_view state);
  void erase();

  Communicator& ranks_;
  std::mutex mutex_;
  bool is_terminal_;
  bool has_bar_ = false;
  std::string stage_;
  Index steps_ = 0;
  Index done_ = 0;
  Stopwatch since_begin_;
  Stopwatch since_drawn_;
};

}  // namespace taskdict
