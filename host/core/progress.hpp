#pragma once

#include <string_view>

#include "contract/matrix_view.hpp"

namespace taskdict {

/// Hears how long work is going. This base ignores it all. Calls come one at a time.
class Progress {
 public:
  /// As the number of steps, when the work ends by itself.
  static constexpr Index unknown = -1;

  virtual ~Progress() = default;

  virtual void begin(std::string_view /*stage*/, Index /*steps*/) {}
  /// One more step is done. `note` is a few words on the state of the work.
  virtual void advance(std::string_view /*note*/) {}
};

}  // namespace taskdict
