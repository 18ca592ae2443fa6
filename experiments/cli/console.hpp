#pragma once

#include <mutex>
#include <string>

#include "backend/devices.hpp"
#include "core/communicator.hpp"
#include "core/parallel.hpp"
#include "core/run.hpp"
#include "core/stopwatch.hpp"

namespace taskdict {

/// Progress and warnings on standard error. A terminal gets a bar that is redrawn and then erased;
/// a log gets a line every few seconds. Of several ranks, only the first is heard.
class Console final : public Monitor {
 public:
  explicit Console(Communicator& ranks = alone());
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console() override;

  /// Those that share the command.
  Communicator& ranks() const { return ranks_; }
  /// Whether this is rank 0, which prints, and writes the files that belong to all.
  bool leads() const { return ranks_.own() == 0; }

  void begin(std::string_view stage, Index steps) override;
  /// May be called from several threads. Throws the error of another rank that has failed.
  void advance(std::string_view note) override;

  /// A stage that runs task(0) … task(count − 1) in parallel.
  void for_each(std::string_view stage, Index count, const std::function<void(Index)>& task);

  /// Stands before the name of each stage, such as "split 2/5".
  void set_context(std::string context) { context_ = std::move(context); }

  /// While each rank has work of its own, `say` and `warn` print on all of them.
  void hear_every_rank(bool hears) { hears_every_rank_ = hears; }

  void say(std::string_view line);
  void warn(std::string_view warning) override;

  /// `make_backend`, on this rank's GPU, with its warnings shown here from any rank.
  std::unique_ptr<Backend> open(Device device);

 private:
  void draw(std::string_view note);
  void erase();

  Communicator& ranks_;
  std::mutex mutex_;
  bool is_terminal_;
  bool has_bar_ = false;
  bool hears_every_rank_ = false;
  std::string context_;
  std::string stage_;
  Index steps_ = 0;
  Index done_ = 0;
  Stopwatch since_begin_;
  Stopwatch since_drawn_;
};

}  // namespace taskdict
