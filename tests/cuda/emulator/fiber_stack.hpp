#pragma once

#ifdef TASKDICT_SANITIZE
#include <sanitizer/common_interface_defs.h>
#endif

#include <cstddef>

namespace taskdict::emulator {

/// What the address sanitizer must be told of a stack at each switch of fibers. Without the
/// sanitizer, these calls are empty.
struct FiberStack {
  const void* bottom = nullptr;
  std::size_t size = 0;
  void* frames = nullptr;  ///< The sanitizer's own.

#ifdef TASKDICT_SANITIZE
  void leave_for(const FiberStack& next) {
    __sanitizer_start_switch_fiber(&frames, next.bottom, next.size);
  }

  /// This is how the bounds of the host's stack become known.
  void enter_from(FiberStack& previous) const {
    __sanitizer_finish_switch_fiber(frames, &previous.bottom, &previous.size);
  }
#else
  void leave_for(const FiberStack& /*next*/) {}
  void enter_from(FiberStack& /*previous*/) const {}
#endif
};

}  // namespace taskdict::emulator
