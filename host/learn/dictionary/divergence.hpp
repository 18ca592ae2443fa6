#pragma once

#include "core/error.hpp"
#include "linalg/vectors.hpp"
#include "taskdict/matrix.hpp"

namespace taskdict {

template <class T>
void stop_if_diverged(const Matrix<T>& learnt) {
  if (std::isfinite(squared_norm(learnt.values()))) return;
  throw input_error("training diverged: scale the descriptors down, or lower the step size");
}

}  // namespace taskdict
