// Warnings about settings that are likely to be mistakes.
#pragma once

#include "attributes/model.hpp"
#include "settings/settings.hpp"

namespace taskdict {

Words warnings_before(const AttributeOptions& options, const Matrix<float>& features,
                      Ranks& ranks = alone());

/// `options` are those that `model` was trained with.
Words warnings_after(const AttributeOptions& options, const AttributeModel& model);

}  // namespace taskdict
