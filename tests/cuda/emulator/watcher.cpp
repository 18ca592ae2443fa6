#include "watcher.hpp"

#include <utility>

#include "memory.hpp"

namespace taskdict::emulator {

void Watcher::start_grid(const KernelCall& call, const Region& shared) {
  grid_start_ = ++now_;
  parameters_ = reinterpret_cast<std::uintptr_t>(call.parameters);
  parameter_bytes_ = call.parameter_bytes;
  shared_ = &shared;
  recent_.fill(shared_);
}

void Watcher::start_block() {
  block_start_ = ++now_;
  shared_->wipe();
}

const Region& Watcher::locate(const void* address, std::size_t bytes) const {
  return shared_->holds(address, bytes) ? *shared_ : require_allocation(address, bytes, "a kernel");
}

void Watcher::report(const char* problem, const Region& region, const void* address) const {
  fault(std::string(problem) + ", at byte " + std::to_string(region.offset(address)) + " of " +
        std::to_string(region.size()) + " in " + region.kind() + " memory, by thread " +
        std::to_string(thread_index()) + " of block " + std::to_string(block_index()));
}

}  // namespace taskdict::emulator

int atomicAdd(int* address, int value) {
  // Atomic operations do not race with each other, and neither do reads.
  using taskdict::emulator::Access;
  taskdict::emulator::watcher.see<Access::read>(address, sizeof(int), sizeof(int));
  return std::exchange(*address, *address + value);
}
