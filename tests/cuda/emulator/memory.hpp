// The GPU's global memory.
#pragma once

#include "region.hpp"

namespace taskdict::emulator {

/// The allocation that holds all these bytes, or null.
const Region* find_allocation(const void* address, std::size_t bytes);

/// The same, but a fault that names `user` in place of null.
const Region& require_allocation(const void* address, std::size_t bytes, const char* user);

/// Requires an allocation, and marks these bytes as written.
void claim_output(const void* address, std::size_t bytes, const char* user);

/// Memory is open only while a stream's work runs, so the host cannot use a device pointer.
void set_memory_open(bool open);

}  // namespace taskdict::emulator
