// The border between a public function and the pipeline.
#pragma once

#include <mutex>
#include <thread>

#include "core/run.hpp"
#include "taskdict/context.hpp"

namespace taskdict::v1 {

/// Lends a context to the pipeline, for the length of one call.
class Call final : public Monitor {
 public:
  /// No std::exception, which the pipeline might handle or rename on the way.
  struct Stop {};

  explicit Call(const Context& context);

  std::shared_ptr<Backend> open(Device device);
  /// One that queues its work on this stream of this GPU; or the CPU's, as `Device::automatic` may.
  std::shared_ptr<Backend> open_on(int gpu, std::uintptr_t stream);

  void begin(std::string_view stage, Index steps) override;
  void advance(std::string_view state) override;
  void note(std::string_view line) override;
  void warn(std::string_view warning) override;

 private:
  void poll();

  const Context& context_;
  const std::thread::id thread_ = std::this_thread::get_id();
  Caller caller_;
  bool is_stopping_ = false;
  std::mutex progress_mutex_;
  std::string stage_;
  Index done_ = 0;
  Index total_ = 0;
};

/// Returns work(call), and throws Interrupted if the context stops it.
template <class Work>
auto with_call(const Context& context, const Work& work) {
  try {
    Call call(context);
    return work(call);
  } catch (const Call::Stop&) {
    throw Interrupted();
  }
}

/// Returns work(run), for a run on `device` that reports to the context.
template <class Work>
auto with_run(const Context& context, Device device, const Work& work) {
  return with_call(context, [&](Call& call) {
    const std::shared_ptr<Backend> backend = call.open(device);
    return work(Run{*backend, call});
  });
}

template <class Work>
auto with_run(const Context& context, const Work& work) {
  return with_run(context, context.device, work);
}

}  // namespace taskdict::v1
