// Warnings about settings that are likely to be mistakes.
#pragma once

#include "core/key_table.hpp"
#include "learn/attributes/model.hpp"

namespace taskdict {

Words warnings_before(const AttributeOptions& options, const Matrix<float>& features,
                      Communicator& ranks = alone());

/// `options` are those that `model` was trained with.
Words warnings_after(const AttributeOptions& options, const BinaryModel& model);

}  // namespace taskdict
