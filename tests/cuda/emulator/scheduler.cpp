// A thread runs until it must wait for others. Blocks start in a shuffled order, and so do the
// threads that a barrier releases. The latest released run first, so one warp gets as far ahead of
// the rest as it can.
#include "scheduler.hpp"

#include <algorithm>
#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <numeric>
#include <span>
#include <vector>

#include "fiber_stack.hpp"
#include "machine.hpp"
#include "watcher.hpp"

namespace taskdict::emulator {
namespace {

namespace context = boost::context;

struct Thread {
  context::fiber fiber;  ///< Empty while it runs.
  FiberStack stack;
  const void* stack_top = nullptr;
  std::uint64_t offered = 0;
  std::uint64_t received = 0;
  int source_lane = 0;
};

/// The threads of a warp, or of the block, that wait for the rest.
struct Meeting {
  int arrived = 0;
  Collective collective{};
  int line = 0;

  /// True for the last to arrive.
  bool join(Collective wanted, int at, int expected) {
    if (arrived > 0 && (wanted != collective || at != line)) {
      fault("divergent barrier: threads wait at lines " + std::to_string(line) + " and " +
            std::to_string(at));
    }
    *this = {arrived + 1 == expected ? 0 : arrived + 1, wanted, at};
    return arrived == 0;
  }
};

class Scheduler {
 public:
  void run(const cudaLaunchConfig_t& launch, const KernelCall& call) {
    const Region memory("shared", launch.dynamicSmemBytes);
    memory.set_open(true);
    shared = memory.data();
    config = launch;
    call_ = &call;
    random_ = machine().seed++;
    watcher.start_grid(call, memory);
    std::vector<int> blocks(config.gridDim.x);
    std::iota(blocks.begin(), blocks.end(), 0);
    shuffle(blocks);
    for (const int next : blocks) run_block(next);
  }

  std::uint64_t meet(Collective collective, int line, unsigned mask, std::uint64_t value,
                     int lane) {
    Thread& self = threads_[running];
    const int warp = running / warp_size;
    if (collective == Collective::block_barrier) {
      if (block_meeting_.join(collective, line, block_threads())) {
        watcher.pass_block_barrier();
        release(0, block_threads());
      }
    } else {
      if (mask != ~0U) fault("bad mask: only whole warps may meet");
      if (lane < 0 || lane >= warp_size) fault("shuffle from a lane that does not exist");
      self.offered = value;
      self.source_lane = collective == Collective::shuffle ? lane : running % warp_size ^ lane;
      if (warp_meetings_[warp].join(collective, line, warp_size)) finish_meeting(warp, collective);
    }
    yield();
    return self.received;
  }

  cudaLaunchConfig_t config{};
  char* shared = nullptr;
  int block = 0;
  int running = host;

 private:
  static constexpr int host = max_block_threads;

  int block_threads() const { return static_cast<int>(config.blockDim.x); }

  void run_block(int index) {
    block = index;
    finished_ = 0;
    for (; started_ < block_threads(); ++started_) start_fiber(started_);
    watcher.start_block();
    release(0, block_threads());
    yield();
    if (finished_ < block_threads()) {
      fault("divergent barrier: some threads wait for others that will never come");
    }
  }

  /// Fibers are slow to make, so each serves its thread number in every block.
  void start_fiber(int index) {
    const auto body = [this, index](context::fiber&& previous) -> context::fiber {
      threads_[index].stack_top = __builtin_frame_address(0);
      // Stacks of equal depth would all fall in the same few sets of the cache.
      *static_cast<volatile char*>(__builtin_alloca(1 + index % warp_size * 128)) = 0;
      arrive(std::move(previous));
      while (true) {
        call_->invoke(call_->parameters);
        ++finished_;
        yield();
      }
    };
    context::protected_fixedsize_stack allocator(Watcher::stack_bytes);
    const context::stack_context stack = allocator.allocate();
    threads_[index].stack = {static_cast<char*>(stack.sp) - stack.size, stack.size};
    threads_[index].fiber = {std::allocator_arg, context::preallocated(stack.sp, stack.size, stack),
                             allocator, body};
  }

  void finish_meeting(int warp, Collective collective) {
    const std::span lanes(&threads_[warp * warp_size], warp_size);
    ++(collective == Collective::warp_barrier ? machine().counts.warp_barriers
                                              : machine().counts.exchanges);
    if (collective == Collective::warp_barrier) {
      watcher.pass_warp_barrier(warp);
    } else if (collective == Collective::minimum) {
      const auto as_int = [](const Thread& thread) { return static_cast<int>(thread.offered); };
      const std::uint64_t least = std::ranges::min_element(lanes, {}, as_int)->offered;
      for (Thread& thread : lanes) thread.received = least;
    } else if (collective == Collective::ballot) {
      std::uint64_t votes = 0;
      for (int lane = 0; lane < warp_size; ++lane) votes |= lanes[lane].offered << lane;
      for (Thread& thread : lanes) thread.received = votes;
    } else {
      for (Thread& thread : lanes) thread.received = lanes[thread.source_lane].offered;
    }
    release(warp * warp_size, warp_size);
  }

  void release(int first, int count) {
    const std::span released(&ready_[ready_count_], count);
    std::iota(released.begin(), released.end(), first);
    shuffle(released);
    ready_count_ += count;
  }

  /// std::shuffle would take a large share of the emulator's time.
  void shuffle(std::span<int> items) {
    for (std::uint64_t count = items.size(); count > 1; --count) {
      random_ = random_ * 6364136223846793005U + 1442695040888963407U;
      std::swap(items[count - 1], items[(random_ >> 32) * count >> 32]);
    }
  }

  /// Straight to the next thread, and to the host when none is ready.
  void yield() {
    const int next = ready_count_ > 0 ? ready_[--ready_count_] : host;
    if (next == running) return;
    previous_ = std::exchange(running, next);
    threads_[previous_].stack.leave_for(threads_[next].stack);
    arrive(std::move(threads_[next].fiber).resume());
  }

  void arrive(context::fiber&& previous) {
    threads_[running].stack.enter_from(threads_[previous_].stack);
    threads_[previous_].fiber.swap(previous);
    watcher.switch_to(running, threads_[running].stack_top);
  }

  std::array<Thread, max_block_threads + 1> threads_;
  std::array<Meeting, max_block_threads / warp_size> warp_meetings_;
  Meeting block_meeting_;
  std::array<int, max_block_threads> ready_{};
  int ready_count_ = 0;
  int previous_ = host;
  int started_ = 0;
  int finished_ = 0;
  const KernelCall* call_ = nullptr;
  std::uint64_t random_ = 0;
};

// Never destroyed: a fiber would unwind its stack, with no switch that a sanitizer is told of.
Scheduler& scheduler = *new Scheduler;

}  // namespace

void run_grid(const cudaLaunchConfig_t& config, const KernelCall& call) {
  scheduler.run(config, call);
}

std::uint64_t meet(Collective collective, int line, unsigned mask, std::uint64_t value, int lane) {
  return scheduler.meet(collective, line, mask, value, lane);
}

unsigned thread_index() {
  return scheduler.running;
}

unsigned block_index() {
  return scheduler.block;
}

unsigned block_extent() {
  return scheduler.config.blockDim.x;
}

unsigned grid_extent() {
  return scheduler.config.gridDim.x;
}

}  // namespace taskdict::emulator

namespace taskdict::kernels {

double (*emulated_shared_memory())[] {
  return reinterpret_cast<double(*)[]>(emulator::scheduler.shared);
}

}  // namespace taskdict::kernels
