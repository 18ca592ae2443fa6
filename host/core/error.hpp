#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace taskdict {

/// Something that the user can mend: a file, a flag or a setting. The message starts with its name
/// and gives the cause. The program exits with status 2.
class InputError : public std::runtime_error {
 public:
  template <class... Args>
  explicit InputError(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

}  // namespace taskdict
