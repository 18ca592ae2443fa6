#pragma once

#include "cli/commands.hpp"
#include "learn/attributes/model.hpp"

namespace taskdict {

/// Warns of settings that will have no effect, and of data that the settings will serve badly. The
/// `ranks` are those that share the set.
void advise_before(const JobConfig& config, const FeatureSet& set, Console& console,
                   Communicator& ranks = alone());

/// Warns if training had to depart from the config.
void advise_after(const JobConfig& config, const BinaryModel& model, Console& console);

}  // namespace taskdict
