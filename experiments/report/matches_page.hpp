#pragma once

#include "search/index_file.hpp"
#include "search/nearest.hpp"

namespace taskdict::report {

/// A self-contained page with a picture of each query beside those of its matches. A shape is read
/// from its name as a path, from here or from the folder of `index_file`.
std::string matches_page(const Entries& queries, const MappedIndex& index, const Path& index_file,
                         const Neighbours<double>& nearest);

}  // namespace taskdict::report
