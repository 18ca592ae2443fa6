// From the names of labels to their numbers.
#pragma once

#include <string_view>

#include "core/targets.hpp"

namespace taskdict {

/// The names of each sample's labels.
using NamedLabels = std::vector<std::vector<std::string>>;

/// Numbers come first, by value. In other names a run of digits counts as a number, so that c2
/// precedes c10, and other bytes count as they are.
bool in_natural_order(std::string_view a, std::string_view b);

/// Numbers the labels of `samples`, and any `further_names`, in natural order. The kind is
/// `classes` if every sample has exactly one label.
TargetSet number_labels(const NamedLabels& samples,
                        const std::vector<std::string>& further_names = {});

/// The same, for samples that have a label each.
TargetSet number_labels(const std::vector<std::string>& classes);

/// The parts of the cells between any of the `marks`: trimmed, as plain names, and without the
/// empty ones.
std::vector<std::string> parts_of(std::span<const std::string> cells, std::string_view marks);

/// "3" for "3.0" or "3.000e+00", as programs write class numbers. Other names are unchanged.
std::string plain_name(std::string_view name);

}  // namespace taskdict
