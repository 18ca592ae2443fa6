#pragma once

#include <span>
#include <string>
#include <vector>

#include "contract/matrix_view.hpp"

namespace taskdict {

/// Numbers the classes from 0, in the order in which they first appear.
std::vector<int> number_classes(std::span<const std::string> names);

/// The samples of each class, ascending.
std::vector<std::vector<Index>> members_by_class(std::span<const int> labels);

}  // namespace taskdict
