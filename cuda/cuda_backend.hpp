#pragma once

#include <memory>

#include "contract/backend.hpp"
#include "limits.hpp"

namespace taskdict::gpu {

std::unique_ptr<Backend> make_cuda_backend(const Limits& limits);

}  // namespace taskdict::gpu
