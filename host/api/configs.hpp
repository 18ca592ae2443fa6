#pragma once

#include "pipeline/config/config.hpp"
#include "taskdict/model.hpp"

namespace taskdict::v1 {

/// The config as the program would load it; without a base, the installed one that is named after
/// the task. Settings that only the program reads are refused.
JobConfig resolved(const Config& config, Task task);

/// Likewise for the sparse coder, which starts from the defaults and reads few keys.
JobConfig resolved_for_coder(const Config& config);

}  // namespace taskdict::v1
