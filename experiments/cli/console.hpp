#pragma once

#include <mutex>
#include <string>

#include "core/parallel.hpp"
#include "core/progress.hpp"
#include "core/stopwatch.hpp"
#include "devices/devices.hpp"

namespace taskdict {

/// Progress and warnings on standard error. A terminal gets a bar that is redrawn and then erased;
/// a log gets a line every few seconds.
class Console final : public Progress {
 public:
  Console();
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console() override;

  void begin(std::string_view stage, Index steps) override;
  /// May be called from several threads.
  void advance(std::string_view note) override;

  /// A stage that runs task(0) … task(count − 1) in parallel.
  void for_each(std::string_view stage, Index count, const std::function<void(Index)>& task);

  /// Stands before the name of each stage, such as "split 2/5".
  void set_context(std::string context) { context_ = std::move(context); }

  void say(std::string_view line);
  void warn(std::string_view warning);

  /// `make_backend`, with its warnings shown here.
  std::unique_ptr<Backend> open(Device device);

 private:
  void draw(std::string_view note);
  void erase();

  std::mutex mutex_;
  bool is_terminal_;
  bool has_bar_ = false;
  std::string context_;
  std::string stage_;
  Index steps_ = 0;
  Index done_ = 0;
  Stopwatch since_begin_;
  Stopwatch since_drawn_;
};

}  // namespace taskdict
