#pragma once

#include "core/error.hpp"
#include "core/matrix.hpp"
#include "core/vectors.hpp"

namespace taskdict {

template <class T>
void stop_if_diverged(const Matrix<T>& learnt) {
  if (std::isfinite(squared_norm(learnt.values()))) return;
  throw InputError("training diverged: scale the descriptors down, or lower the step size");
}

}  // namespace taskdict
