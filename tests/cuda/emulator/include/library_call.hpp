// What the stand-in for Thrust's policy needs of the emulator.
#pragma once

#include <cuda_runtime.h>

#include <functional>
#include <span>
#include <string>

namespace taskdict::emulator {

/// Ends the process, for a mistake that a GPU would answer with a crash or with wrong numbers.
[[noreturn]] void fault(const std::string& message);

/// Queues an algorithm that reads and writes these arrays. Throws as Thrust does, for a failed
/// launch and for an earlier error that cudaGetLastError has not cleared.
void queue_algorithm(const char* name, cudaStream_t stream, std::span<const std::byte> input,
                     std::span<const std::byte> output, const std::function<void()>& work);

}  // namespace taskdict::emulator
