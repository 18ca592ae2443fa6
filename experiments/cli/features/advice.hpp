#pragma once

#include "attributes/model.hpp"
#include "cli/commands.hpp"

namespace taskdict {

/// Warns of settings that will have no effect, and of data that the settings will serve badly. The
/// `ranks` are those that share the set.
void advise_before(const Config& config, const FeatureSet& set, Console& console,
                   Ranks& ranks = alone());

/// Warns if training had to depart from the config.
void advise_after(const Config& config, const AttributeModel& model, Console& console);

}  // namespace taskdict
