#include "backend/devices.hpp"

#include <dlfcn.h>

#include "backend/cpu/cpu_backend.hpp"
#include "backend/self_check.hpp"
#include "contract/plugin.hpp"
#include "core/error.hpp"
#include "core/installation.hpp"

namespace taskdict {
namespace {

// Asks the driver, which takes a moment, before loading cuBLAS, which can take seconds.
void require_gpu() {
  void* driver = dlopen("libcuda.so.1", RTLD_NOW);
  if (driver == nullptr) throw input_error("no GPU: the NVIDIA driver is not installed");
  const auto initialise = reinterpret_cast<int (*)(unsigned)>(dlsym(driver, "cuInit"));
  const int status = initialise == nullptr ? -1 : initialise(0);
  if (status != 0) throw input_error("no GPU: the NVIDIA driver's cuInit gave error {}", status);
}

std::unique_ptr<Backend> load_cuda_backend(int gpu) {
  void* entry = with_error_context(
      "cannot load the CUDA back end, which needs CUDA 12.0 or later to build",
      [] { return plugin_symbol("libtaskdict_cuda.so", "taskdict_make_cuda_backend"); });
  try {
    return std::unique_ptr<Backend>(
        reinterpret_cast<decltype(&taskdict_make_cuda_backend)>(entry)(gpu));
  } catch (const std::runtime_error& failure) {
    throw input_error("cannot use the GPU: {}", failure.what());
  }
}

}  // namespace

std::unique_ptr<Backend> make_backend(Device device, const Warn& warn, int gpu) {
  if (device == Device::cpu) return make_cpu_backend();
  try {
    require_gpu();
  } catch (const InputError&) {
    if (device == Device::cuda) throw;
    return make_cpu_backend();
  }
  const auto load = [gpu] { return load_cuda_backend(gpu); };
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

}  // namespace taskdict
