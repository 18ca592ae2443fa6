// The border between a public function and the core.
#pragma once

#include <mutex>
#include <thread>

#include "contract/backend.hpp"
#include "core/caller.hpp"
#include "core/error.hpp"
#include "core/run.hpp"
#include "taskdict/context.hpp"

namespace taskdict::v1 {

template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> format, Args&&... args) {
  throw input_error(format, std::forward<Args>(args)...);
}

/// Lends a context to the core, for the length of one call.
class Call : public Monitor {
 public:
  /// No std::exception, which the core might handle or rename on the way.
  struct Stop {};

  explicit Call(const Context& context);

  Backend& backend();
  const std::filesystem::path& cache() const { return context_.cache; }
  void warn(std::string_view message) override;

  void begin(std::string_view stage, Index steps) override;
  void advance(std::string_view note) override;
  /// `parallel_for`, in which each task advances the stage.
  void for_each(Index count, const std::function<void(Index)>& task);

 private:
  void poll();

  const Context& context_;
  const std::thread::id thread_ = std::this_thread::get_id();
  Caller caller_;
  bool is_stopping_ = false;
  std::unique_ptr<Backend> backend_;
  std::mutex progress_mutex_;
  std::string stage_;
  Index done_ = 0;
  Index total_ = 0;
};

/// Runs `work`, and turns the core's exceptions into the public ones.
template <class Work>
auto guarded(const Work& work) {
  try {
    return work();
  } catch (const Call::Stop&) {
    throw Interrupted();
  }
}

/// Likewise for work(call).
template <class Work>
auto guarded(const Context& context, const Work& work) {
  return guarded([&] {
    Call call(context);
    return work(call);
  });
}

}  // namespace taskdict::v1
