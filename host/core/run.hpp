// Where a job runs, and who hears of it.
#pragma once

#include <fmt/core.h>

#include <functional>
#include <string_view>

#include "contract/backend.hpp"
#include "core/checkpoint.hpp"
#include "core/communicator.hpp"
#include "core/parallel.hpp"

namespace taskdict {

/// Hears of progress and warnings, and may stop the work. This base ignores it all.
class Monitor {
 public:
  /// As the number of steps, when the work ends by itself.
  static constexpr Index unknown = -1;

  virtual ~Monitor() = default;

  virtual void begin(std::string_view /*stage*/, Index /*steps*/) {}
  /// One more step is done; `state` is a few words on it. Any thread may call this, and it throws
  /// if the work is to stop.
  virtual void advance(std::string_view /*state*/) {}
  /// How an input was understood, where that needs no action.
  virtual void note(std::string_view /*line*/) {}
  virtual void warn(std::string_view /*warning*/) {}
};

inline Monitor& no_monitor() {
  static Monitor none;
  return none;
}

/// What a learner or a job takes beside its data and its options. It owns nothing, so a caller can
/// keep one back end for many calls. `{backend}` is a quiet run in one process.
struct Run {
  Backend& backend;
  Monitor& monitor = no_monitor();
  Communicator& ranks = alone();
  Checkpoint& checkpoint = no_checkpoint();

  /// For work that each rank does for itself, or that is too short to be resumed.
  Run local() const { return {backend, monitor}; }
  Run with(Checkpoint& other) const { return {backend, monitor, ranks, other}; }

  /// Whether this is rank 0, which speaks for all and writes the files that belong to all.
  bool leads() const { return ranks.own() == 0; }

  template <class... Args>
  void note(fmt::format_string<Args...> format, Args&&... args) const {
    if (leads()) monitor.note(fmt::format(format, std::forward<Args>(args)...));
  }
  template <class... Args>
  void warn(fmt::format_string<Args...> format, Args&&... args) const {
    if (leads()) monitor.warn(fmt::format(format, std::forward<Args>(args)...));
  }

  /// A stage that runs task(0) … task(count − 1) in parallel.
  void for_each(std::string_view stage, Index count, const std::function<void(Index)>& task) const {
    monitor.begin(stage, count);
    parallel_for(count, [&](Index i) {
      task(i);
      monitor.advance("");
    });
  }
};

}  // namespace taskdict
