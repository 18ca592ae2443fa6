#pragma once

#include "contract/assignment.hpp"
#include "search/shortlist.hpp"

namespace taskdict::search {

/// Offers each code to each query's shortlist, under row numbers that start at `first_row`.
void scan(ConstBitView queries, ConstBitView codes, Index first_row, Shortlist<int>* shortlists);

}  // namespace taskdict::search
