#pragma once

#include <sys/types.h>

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "contract/backend.hpp"
#include "taskdict/types.hpp"

namespace taskdict {

using Warn = std::function<void(const std::string&)>;

/// Throws InputError, with the reason, unless the driver has a GPU.
void require_gpu();

/// `cuda` loads the CUDA back end, and throws InputError with the reason when it has no GPU to use.
/// `automatic` is `checked_or_cpu` on that back end, or the CPU on a machine without a GPU.
/// `gpu` counts round the visible GPUs; a negative one is the current GPU. Its work is queued on
/// the cudaStream_t `stream`, or on a new one if that is null.
std::unique_ptr<Backend> make_backend(Device device, const Warn& warn = {}, int gpu = -1,
                                      void* stream = nullptr);

/// The back end that `make_gpu` returns, if it passes `check_against_cpu`. If it fails or anything
/// throws, `warn` hears why and the CPU's is returned.
std::unique_ptr<Backend> checked_or_cpu(const std::function<std::unique_ptr<Backend>()>& make_gpu,
                                        const Warn& warn);

/// The GPU that is current on this thread, without starting the driver; 0 if none is.
int current_gpu();

/// Lends back ends to the calls of a library, which may be as small as one batch. The GPU is
/// checked once in a process, and a back end of it is kept for the next call. Threads may share
/// this.
class BackendLender {
 public:
  using Make = std::function<std::unique_ptr<Backend>(Device, const Warn&)>;

  BackendLender(Make make, std::function<int()> gpu_of_thread)
      : make_(std::move(make)), gpu_of_thread_(std::move(gpu_of_thread)) {}

  /// This must outlive the loan. CUDA does not survive a fork, so there `automatic` warns and gives
  /// the CPU, and `cuda` throws InputError.
  std::shared_ptr<Backend> lend(Device device, const Warn& warn);

 private:
  void take_back(Backend* backend, int gpu, bool is_sound);

  Make make_;
  std::function<int()> gpu_of_thread_;
  std::atomic<Device> chosen_ = Device::automatic;
  std::atomic<pid_t> gpu_process_ = 0;  // The one that has opened a GPU.
  std::mutex mutex_;
  std::map<int, std::unique_ptr<Backend>> idle_;  // By GPU.
};

}  // namespace taskdict
