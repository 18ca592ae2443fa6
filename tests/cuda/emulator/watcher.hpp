// Sees every load and store of a kernel, and faults on one that is out of bounds or misaligned,
// that reads what was never written, or that races with another thread's.
//
// Kernels are compiled with -fsanitize=thread, which puts a call before each access, but are linked
// to hooks.cpp in place of that sanitizer's library. Races are found by comparing the times of
// accesses with those of barriers, and so whichever order the threads happen to run in. As in CUDA,
// shuffles and votes order no memory.
#pragma once

#include <array>

#include "machine.hpp"
#include "region.hpp"

namespace taskdict::emulator {

enum class Access { read, write };

class Watcher {
 public:
  void start_grid(const KernelCall& call, const Region& shared);
  void start_block();
  void pass_block_barrier() { block_barrier_ = ++now_; }
  void pass_warp_barrier(int warp) { warp_barriers_[warp] = ++now_; }

  /// `stack_top` is the end of the thread's local memory, and null for the host.
  void switch_to(int thread, const void* stack_top) {
    warp_ = static_cast<std::int16_t>(thread / warp_size);
    lane_ = static_cast<std::int16_t>(thread % warp_size);
    stack_top_ = reinterpret_cast<std::uintptr_t>(stack_top);
  }

  template <Access access>
  void see(const void* address, std::size_t bytes, std::size_t alignment) {
    const auto at = reinterpret_cast<std::uintptr_t>(address);
    if (stack_top_ == 0 || stack_top_ - at < stack_bytes) return;
    if (access == Access::read && at - parameters_ < parameter_bytes_) return;
    const Region*& region = recent_[at / page_bytes % recent_.size()];
    if (!region->holds(address, bytes)) region = &locate(address, bytes);
    if (at % alignment != 0) report("misaligned access", *region, address);
    History* history = region->history(address);
    for (std::size_t done = 0; done < bytes; done += Region::word) {
      if (const char* problem = access == Access::read ? read(*history++) : write(*history++)) {
        report(problem, *region, address);
      }
    }
  }

  static constexpr std::size_t stack_bytes = 64 * 1024;

 private:
  static constexpr std::size_t page_bytes = 4096;

  /// Whether an earlier access is certain to be over for the running thread.
  bool is_settled(const Stamp& earlier) const {
    if (earlier.time < grid_start_) return true;
    if (earlier.time < block_start_) return false;
    if (earlier.time < block_barrier_) return true;
    return earlier.warp == warp_ && (earlier.lane == lane_ || earlier.time < warp_barriers_[warp_]);
  }

  const char* read(History& history) const {
    if (history.write.time == 0) return "read of uninitialised data";
    if (!is_settled(history.write)) return "race: read after another thread's write";
    // One stamp stands for all the reads that are not settled.
    if (is_settled(history.read)) {
      history.read = {now_, warp_, lane_};
    } else if (history.read.time >= block_start_) {
      history.read = {now_, history.read.warp == warp_ ? warp_ : Stamp::several, Stamp::several};
    }
    return nullptr;
  }

  const char* write(History& history) const {
    if (!is_settled(history.write)) return "race: write after another thread's write";
    if (!is_settled(history.read)) return "race: write after another thread's read";
    history.write = {now_, warp_, lane_};
    return nullptr;
  }

  const Region& locate(const void* address, std::size_t bytes) const;
  [[noreturn]] void report(const char* problem, const Region& region, const void* address) const;

  std::uint32_t now_ = 1;
  std::uint32_t grid_start_ = 0;
  std::uint32_t block_start_ = 0;
  std::uint32_t block_barrier_ = 0;
  std::array<std::uint32_t, max_block_threads / warp_size> warp_barriers_{};
  std::int16_t warp_ = 0;
  std::int16_t lane_ = 0;
  std::uintptr_t stack_top_ = 0;  ///< 0 while the host runs.
  std::uintptr_t parameters_ = 0;
  std::size_t parameter_bytes_ = 0;
  const Region* shared_ = nullptr;
  std::array<const Region*, 1021> recent_{};  ///< A guess at the region of each page.
};

inline constinit Watcher watcher;

}  // namespace taskdict::emulator
