#pragma once

#include "api/call.hpp"
#include "learn/shapes/model.hpp"

namespace taskdict::v1 {

/// `code_signals`, which refuses signals whose codes overflow.
Matrix<float> finite_codes(Call& call, const BagModel& model, const Matrix<float>& signals);

}  // namespace taskdict::v1
