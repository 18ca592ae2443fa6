// What a resumed run knows its feature data by.
#pragma once

#include "config/config.hpp"

namespace taskdict {

/// Of the values that were read, whatever the files' formats.
std::uint64_t fingerprint_of(const FeatureSet& set);

/// The existing files that the config names, but for the features and their labels or scores.
std::vector<Path> further_files(const Path& folder, const Config& config);

}  // namespace taskdict
