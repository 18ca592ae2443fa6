// Labels and settings that are likely to be mistakes.
#pragma once

#include "core/run.hpp"
#include "core/targets.hpp"
#include "learn/attributes/options.hpp"

namespace taskdict {

/// Throws InputError for a class that may stand for a missing label, such as NaN.
void refuse_missing_labels(const TargetSet& targets, const std::string& source);

/// Of classes that look like scores or slips. Messages start with `source`.
void warn_of_odd_classes(const TargetSet& targets, const std::string& source, const Run& run);

/// Of keys that will have no effect.
void warn_of_settings(const AttributeOptions& options, const Run& run);

}  // namespace taskdict
