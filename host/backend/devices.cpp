#include "backend/devices.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include "backend/cpu/cpu_backend.hpp"
#include "backend/self_check.hpp"
#include "contract/plugin.hpp"
#include "core/error.hpp"
#include "core/installation.hpp"

namespace taskdict {

// Asks the driver, which takes a moment, before loading cuBLAS, which can take seconds.
void require_gpu() {
  void* driver = dlopen("libcuda.so.1", RTLD_NOW);
  if (driver == nullptr) throw input_error("no GPU: the NVIDIA driver is not installed");
  const auto initialise = reinterpret_cast<int (*)(unsigned)>(dlsym(driver, "cuInit"));
  const int status = initialise == nullptr ? -1 : initialise(0);
  if (status != 0) throw input_error("no GPU: the NVIDIA driver's cuInit gave error {}", status);
}

namespace {

std::unique_ptr<Backend> load_cuda_backend(int gpu, void* stream) {
  void* entry = with_error_context(
      "cannot load the CUDA back end, which needs CUDA 12.0 or later to build",
      [] { return plugin_symbol("libtaskdict_cuda.so", "taskdict_make_cuda_backend"); });
  try {
    return std::unique_ptr<Backend>(
        reinterpret_cast<decltype(&taskdict_make_cuda_backend)>(entry)(gpu, stream));
  } catch (const std::runtime_error& failure) {
    throw input_error("cannot use the GPU: {}", failure.what());
  }
}

}  // namespace

std::unique_ptr<Backend> make_backend(Device device, const Warn& warn, int gpu, void* stream) {
  if (device == Device::cpu) return make_cpu_backend();
  try {
    require_gpu();
  } catch (const InputError&) {
    if (device == Device::cuda) throw;
    return make_cpu_backend();
  }
  const auto load = [=] { return load_cuda_backend(gpu, stream); };
  return device == Device::cuda ? load() : checked_or_cpu(load, warn);
}

std::unique_ptr<Backend> checked_or_cpu(const std::function<std::unique_ptr<Backend>()>& make_gpu,
                                        const Warn& warn) {
  try {
    std::unique_ptr<Backend> gpu = make_gpu();
    for (const Comparison& comparison : check_against_cpu(*gpu)) {
      if (!comparison.passed()) {
        throw std::runtime_error(fmt::format("{} differs from the CPU in its {}, by {:.2g}",
                                             gpu->name(), comparison.subject, comparison.error));
      }
    }
    return gpu;
  } catch (const std::exception& failure) {
    if (warn) warn(fmt::format("using the CPU: {}", failure.what()));
    return make_cpu_backend();
  }
}

int current_gpu() {
  void* driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
  if (driver == nullptr) return 0;
  const auto ask = reinterpret_cast<int (*)(int*)>(dlsym(driver, "cuCtxGetDevice"));
  int gpu = 0;
  const bool has_one = ask != nullptr && ask(&gpu) == 0;
  dlclose(driver);
  return has_one ? gpu : 0;
}

std::shared_ptr<Backend> BackendLender::lend(Device device, const Warn& warn) {
  const Device wanted = device == Device::automatic ? chosen_.load() : device;
  if (wanted == Device::cpu) return make_(wanted, warn);
  if (gpu_process_ != 0 && gpu_process_ != getpid()) {
    constexpr const char* reason =
        "this process was forked from one that uses the GPU; start it with spawn or forkserver";
    if (device == Device::cuda) throw input_error("cannot use the GPU: {}", reason);
    chosen_ = Device::cpu;
    if (warn) warn(fmt::format("using the CPU: {}", reason));
    return make_(Device::cpu, warn);
  }

  const int gpu = gpu_of_thread_();
  std::unique_ptr<Backend> backend;
  if (wanted == Device::cuda) {
    const std::scoped_lock lock(mutex_);
    backend = std::move(idle_[gpu]);
  }
  if (!backend) backend = make_(wanted, warn);
  const bool is_gpu = backend->name() != "cpu";
  if (device == Device::automatic) chosen_ = is_gpu ? Device::cuda : Device::cpu;
  if (!is_gpu) return backend;
  gpu_process_ = getpid();
  // One that an exception has passed may have failed for good.
  return {backend.release(), [this, gpu, before = std::uncaught_exceptions()](Backend* lent) {
            take_back(lent, gpu, std::uncaught_exceptions() <= before);
          }};
}

void BackendLender::take_back(Backend* backend, int gpu, bool is_sound) {
  if (gpu_process_ != getpid()) return;  // A forked child cannot even close it.
  std::unique_ptr<Backend> owned(backend);
  const std::scoped_lock lock(mutex_);
  if (is_sound) std::swap(idle_[gpu], owned);
}

}  // namespace taskdict
