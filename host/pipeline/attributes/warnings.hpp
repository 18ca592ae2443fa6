// Warnings about labels and settings that are likely to be mistakes.
#pragma once

#include "core/run.hpp"
#include "learn/attributes/options.hpp"

namespace taskdict {

/// Of classes that look like scores, missing labels or slips. Messages start with `source`.
void warn_of_odd_classes(const TargetSet& targets, const std::string& source, const Run& run);

/// Of keys that will have no effect, and of features that the options will serve badly. Each rank
/// gives its share of the rows.
void warn_of_settings(const AttributeOptions& options, MatrixView<float> features, const Run& run);

}  // namespace taskdict
