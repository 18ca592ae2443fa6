#pragma once

#include <hwy/targets.h>

#include "contract/fixture.hpp"

namespace taskdict {

class VectorTest : public BackendTest {
 protected:
  void TearDown() override { hwy::DisableTargets(0); }

  /// Runs a check with the best instruction set, and then without it, and so on.
  static void on_each_instruction_set(const std::function<void()>& check) {
    std::int64_t disabled = 0;
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
      SCOPED_TRACE(hwy::TargetName(target));
      hwy::DisableTargets(disabled);
      check();
      disabled |= target;
    }
    hwy::DisableTargets(0);
  }
};

}  // namespace taskdict
