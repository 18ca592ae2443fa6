#pragma once

#include <cuda_runtime.h>

namespace taskdict::emulator {

/// Runs a kernel to its end: one block at a time, with a fiber for each thread.
void run_grid(const cudaLaunchConfig_t& config, const KernelCall& call);

}  // namespace taskdict::emulator
