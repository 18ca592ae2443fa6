#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <utility>

#include "taskdict/types.hpp"

namespace taskdict {

template <class... Args>
InputError input_error(fmt::format_string<Args...> format, Args&&... args) {
  return InputError(fmt::format(format, std::forward<Args>(args)...));
}

/// Runs `work`, which does not know where its input came from, and puts `name` before its errors.
template <class Work>
auto with_error_context(const std::string& name, const Work& work) {
  try {
    return work();
  } catch (const InputError& error) {
    throw input_error("{}: {}", name, error.what());
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("{}: {}", name, error.what()));
  }
}

}  // namespace taskdict
