#pragma once

#include <string>
#include <vector>

#include "contract/backend.hpp"

namespace taskdict {

struct Comparison {
  std::string subject;
  double error = 0;  ///< In relative norm.

  bool passed() const { return error <= 1e-3; }
};

/// Takes a small training step of each method, which use every call of Backend, here and on the
/// CPU.
std::vector<Comparison> check_against_cpu(Backend& backend);

}  // namespace taskdict
