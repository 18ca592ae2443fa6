#include "api/call.hpp"

#include <cstdio>

#include "backend/devices.hpp"

namespace taskdict::v1 {
namespace {

int checked_threads(int threads) {
  constexpr int most = 1024;
  if (threads < 0 || threads > most)
    throw input_error("threads must be from 0 to {}, not {}", most, threads);
  return threads;
}

}  // namespace

std::string version() {
  return TASKDICT_VERSION;
}

Call::Call(const Context& context)
    : context_(context), caller_(checked_threads(context.threads), [this] { poll(); }) {}

std::shared_ptr<Backend> Call::open(Device device) {
  // Never destroyed, since the driver may have shut down by then.
  static BackendLender& lender = *new BackendLender(
      [](Device wanted, const Warn& warn) { return make_backend(wanted, warn); }, current_gpu);
  return lender.lend(device, [this](const std::string& warning) { warn(warning); });
}

std::shared_ptr<Backend> Call::open_on(int gpu, std::uintptr_t stream) {
  static std::mutex mutex;
  static auto& lenders = *new std::map<std::pair<int, std::uintptr_t>, BackendLender>;
  constexpr std::uintptr_t legacy_stream = 1;  // cudaStreamLegacy
  // NOLINTNEXTLINE(performance-no-int-to-ptr): other libraries give their streams as numbers.
  void* const handle = reinterpret_cast<void*>(stream == 0 ? legacy_stream : stream);
  const auto make = [=](Device wanted, const Warn& warn) {
    return make_backend(wanted, warn, gpu, handle);
  };
  std::unique_lock lock(mutex);
  BackendLender& lender = lenders.try_emplace({gpu, stream}, make, [] { return 0; }).first->second;
  lock.unlock();
  return lender.lend(Device::automatic, [this](const std::string& warning) { warn(warning); });
}

void Call::note(std::string_view line) {
  if (context_.note) context_.note(std::string(line));
}

void Call::warn(std::string_view warning) {
  const std::string message(warning);
  if (context_.warn) return context_.warn(message);
  std::fprintf(stderr, "taskdict: warning: %s\n", message.c_str());
}

void Call::begin(std::string_view stage, Index steps) {
  stage_ = stage;
  done_ = 0;
  total_ = steps;
  if (context_.progress) context_.progress(stage_, done_, total_);
}

void Call::advance(std::string_view /*state*/) {
  // Steps on a GPU may run no `parallel_for`, which polls otherwise.
  if (std::this_thread::get_id() == thread_) poll();
  if (!context_.progress) return;
  const std::scoped_lock lock(progress_mutex_);
  context_.progress(stage_, ++done_, total_);
}

void Call::poll() {
  is_stopping_ = is_stopping_ || (context_.should_stop && context_.should_stop());
  if (is_stopping_) throw Stop();  // NOLINT(bugprone-std-exception-baseclass)
}

}  // namespace taskdict::v1
