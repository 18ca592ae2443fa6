// What a resumed run knows its feature data by.
#pragma once

#include "pipeline/config/config.hpp"

namespace taskdict {

/// Of the values that were read, whatever the files' formats and however many ranks share them.
std::uint64_t fingerprint_of(const FeatureSet& set, Communicator& ranks = alone());

/// The existing files that the config names, but for the features and their labels or scores.
std::vector<Path> further_files(const Path& folder, const JobConfig& config);

}  // namespace taskdict
