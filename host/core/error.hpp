#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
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

/// Runs `work`, which does not know where its input came from, and puts `name` before its errors.
template <class Work>
auto naming(const std::string& name, const Work& work) {
  try {
    return work();
  } catch (const InputError& error) {
    throw InputError("{}: {}", name, error.what());
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("{}: {}", name, error.what()));
  }
}

}  // namespace taskdict
