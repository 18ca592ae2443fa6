// The calls that -fsanitize=thread puts into the kernels; see watcher.hpp.
#include <cstring>

#include "watcher.hpp"

namespace {

using taskdict::emulator::Access;
using taskdict::emulator::watcher;

void read(const void* address, std::size_t bytes, std::size_t alignment) {
  watcher.see<Access::read>(address, bytes, alignment);
}

void write(const void* address, std::size_t bytes, std::size_t alignment) {
  watcher.see<Access::write>(address, bytes, alignment);
}

}  // namespace

// clang-format off
#pragma GCC visibility push(hidden)
extern "C" {
[[gnu::flatten]] void __tsan_read4(void* address) { read(address, 4, 4); }
[[gnu::flatten]] void __tsan_read8(void* address) { read(address, 8, 8); }
void __tsan_read1(void* address) { read(address, 1, 1); }
void __tsan_read2(void* address) { read(address, 2, 2); }
void __tsan_read16(void* address) { read(address, 16, 1); }
void __tsan_read_range(void* address, std::size_t bytes) { read(address, bytes, 1); }
void __tsan_unaligned_read8(void* address) { read(address, 8, 1); }
void __tsan_unaligned_read16(void* address) { read(address, 16, 1); }

[[gnu::flatten]] void __tsan_write4(void* address) { write(address, 4, 4); }
[[gnu::flatten]] void __tsan_write8(void* address) { write(address, 8, 8); }
void __tsan_write1(void* address) { write(address, 1, 1); }
void __tsan_write2(void* address) { write(address, 2, 2); }
void __tsan_write16(void* address) { write(address, 16, 1); }
void __tsan_write_range(void* address, std::size_t bytes) { write(address, bytes, 1); }
void __tsan_unaligned_write8(void* address) { write(address, 8, 1); }
void __tsan_unaligned_write16(void* address) { write(address, 16, 1); }

// Clang sends copies of structures through these.
void* __tsan_memcpy(void* to, void* from, std::size_t bytes) { return std::memcpy(to, from, bytes); }
void* __tsan_memmove(void* to, void* from, std::size_t bytes) { return std::memmove(to, from, bytes); }
void* __tsan_memset(void* to, int value, std::size_t bytes) { return std::memset(to, value, bytes); }

// The host code beside the kernels is instrumented too. It runs on one thread.
void __tsan_init() {}
void __tsan_func_entry(void* /*caller*/) {}
void __tsan_func_exit() {}
void __tsan_vptr_read(void** /*slot*/) {}
void __tsan_vptr_update(void** /*slot*/, void* /*value*/) {}
}
#pragma GCC visibility pop
// clang-format on
