#pragma once

#include <span>
#include <string>
#include <vector>

#include "contract/matrix_view.hpp"
#include "core/communicator.hpp"

namespace taskdict {

/// Numbers the classes from 0, in the order in which they first appear.
std::vector<int> number_classes(std::span<const std::string> names);

/// The samples of each class, ascending.
std::vector<std::vector<Index>> members_by_class(std::span<const int> labels);

/// For each row, the first row with the same values: itself, unless it is a copy. Each rank gives
/// its share of the rows, and gets the numbers for all.
template <class T>
std::vector<Index> first_copies(MatrixView<T> rows, Communicator& ranks = alone());

/// The rows that are copies of earlier ones.
Index count_copies(std::span<const Index> firsts);

}  // namespace taskdict
