#include "api/call.hpp"

#include <pthread.h>

#include <atomic>
#include <cstdio>

#include "backend/devices.hpp"
#include "core/parallel.hpp"

namespace taskdict::v1 {
namespace {

constexpr int most_threads = 1024;

// OpenMP's threads do not survive a fork, and the child would wait for them for ever.
bool is_forked_child() {
  static std::atomic<bool> is_child = false;
  [[maybe_unused]] static const int status =
      pthread_atfork(nullptr, nullptr, [] { is_child = true; });
  return is_child;
}

int threads_of(const Context& context) {
  if (context.threads < 0 || context.threads > most_threads)
    refuse("threads must be from 0 to {}, not {}", most_threads, context.threads);
  return is_forked_child() ? 1 : context.threads;
}

// The GPU is checked once in a process, since a call may be as small as one batch.
std::unique_ptr<Backend> open_backend(Device device, const Warn& warn) {
  using Core = taskdict::Device;
  static std::atomic<Core> chosen = Core::automatic;
  if (device != Device::automatic)
    return make_backend(device == Device::cpu ? Core::cpu : Core::cuda);
  std::unique_ptr<Backend> backend = make_backend(chosen, warn);
  chosen = backend->name() == "cpu" ? Core::cpu : Core::cuda;
  return backend;
}

}  // namespace

std::string version() {
  return TASKDICT_VERSION;
}

Call::Call(const Context& context)
    : context_(context), caller_(threads_of(context), [this] { poll(); }) {}

Backend& Call::backend() {
  if (!backend_)
    backend_ = open_backend(context_.device, [this](const std::string& text) { warn(text); });
  return *backend_;
}

void Call::warn(std::string_view text) {
  const std::string message(text);
  if (context_.warn) return context_.warn(message);
  std::fprintf(stderr, "taskdict: warning: %s\n", message.c_str());
}

void Call::begin(std::string_view stage, Index steps) {
  stage_ = stage;
  done_ = 0;
  total_ = steps;
  if (context_.progress) context_.progress(stage_, done_, total_);
}

void Call::advance(std::string_view /*note*/) {
  // Steps on a GPU may run no `parallel_for`, which polls otherwise.
  if (std::this_thread::get_id() == thread_) poll();
  if (!context_.progress) return;
  const std::scoped_lock lock(progress_mutex_);
  context_.progress(stage_, ++done_, total_);
}

void Call::for_each(Index count, const std::function<void(Index)>& task) {
  parallel_for(count, [&](Index i) {
    task(i);
    advance("");
  });
}

void Call::poll() {
  is_stopping_ = is_stopping_ || (context_.should_stop && context_.should_stop());
  if (is_stopping_) throw Stop();  // NOLINT(bugprone-std-exception-baseclass)
}

}  // namespace taskdict::v1
