// Designs to and from TOML. Each value is tried on `scratch`, which is left changed.
#pragma once

#include "core/bytes.hpp"
#include "pipeline/config/design.hpp"

namespace taskdict {

/// Whether a key at the top of a file belongs to the design, and so is no setting.
bool is_design_key(std::string_view key);

/// Throws one InputError that lists every bad line.
Design read_design(const Path& path, const KeyTable& scratch);

/// Takes title=TEXT, sweep.KEY=VALUES or choose.KEY=VALUES, and returns true. Any other key is
/// being fixed, so it leaves the axes.
bool assign_to_design(Design& design, const std::string& assignment, const KeyTable& scratch);

/// The design's sections, which can follow those of the settings.
std::string sections_to_toml(const Design& design);

}  // namespace taskdict
