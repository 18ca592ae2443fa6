#pragma once

#include <functional>
#include <memory>
#include <string>

#include "contract/backend.hpp"
#include "taskdict/types.hpp"

namespace taskdict {

using Warn = std::function<void(const std::string&)>;

/// `cuda` loads the CUDA back end, and throws InputError with the reason when it has no GPU to use.
/// `automatic` is `checked_or_cpu` on that back end, or the CPU on a machine without a GPU.
/// `gpu` counts round the visible GPUs; a negative one is the current GPU.
std::unique_ptr<Backend> make_backend(Device device, const Warn& warn = {}, int gpu = -1);

/// The back end that `make_gpu` returns, if it passes `check_against_cpu`. If it fails or anything
/// throws, `warn` hears why and the CPU's is returned.
std::unique_ptr<Backend> checked_or_cpu(const std::function<std::unique_ptr<Backend>()>& make_gpu,
                                        const Warn& warn);

}  // namespace taskdict
