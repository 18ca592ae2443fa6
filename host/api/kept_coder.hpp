#pragma once

#include <unistd.h>

#include <atomic>

#include "api/call.hpp"
#include "pipeline/coding.hpp"

namespace taskdict::v1 {

/// A model's dictionary as the last call prepared it. A call takes it out and puts it back, so
/// threads that share the model never wait for each other's work: the second prepares its own.
class KeptCoder {
 public:
  /// Returns work(coder, run). `model` must be the same each time, and outlive this.
  template <class Work>
  auto with(const SparseModel& model, const Context& context, const Work& work) {
    return with_call(context, [&](Call& call) {
      Owner prepared(kept_.exchange(nullptr));
      if (!prepared || prepared->device != context.device || prepared->is_orphaned()) {
        prepared.reset();
        prepared.reset(new Prepared(model, context.device, call.open(context.device)));
      }
      auto result = work(prepared->coder, Run{*prepared->backend, call});
      prepared.reset(kept_.exchange(prepared.release()));
      return result;
    });
  }

  KeptCoder() = default;
  KeptCoder(const KeptCoder&) = delete;
  KeptCoder& operator=(const KeptCoder&) = delete;
  ~KeptCoder() { const Owner last(kept_.load()); }

 private:
  struct Prepared {
    Prepared(const SparseModel& model, Device asked, std::shared_ptr<Backend> opened)
        : device(asked), backend(std::move(opened)), coder(model, *backend) {}

    /// On a GPU, in a forked child, which can neither use nor release it.
    bool is_orphaned() const { return process != getpid() && !shares_host_memory(*backend); }

    Device device;
    pid_t process = getpid();
    std::shared_ptr<Backend> backend;
    ModelCoder coder;
  };
  struct Release {
    void operator()(Prepared* prepared) const {
      if (!prepared->is_orphaned()) delete prepared;
    }
  };
  using Owner = std::unique_ptr<Prepared, Release>;

  std::atomic<Prepared*> kept_ = nullptr;
};

}  // namespace taskdict::v1
