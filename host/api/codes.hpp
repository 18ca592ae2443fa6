#pragma once

#include "api/call.hpp"
#include "shapes/model.hpp"

namespace taskdict::v1 {

/// `code_signals`, which refuses signals whose codes overflow.
taskdict::Matrix<float> finite_codes(Call& call, const taskdict::ShapeModel& model,
                                     const taskdict::Matrix<float>& signals);

}  // namespace taskdict::v1
