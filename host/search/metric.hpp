#pragma once

#include <span>

#include "taskdict/types.hpp"

namespace taskdict {

double distance(std::span<const double> a, std::span<const double> b, Metric metric);

/// Adds `scale` times the distance's slopes in a to `slopes`. They are 0 where there are none.
void add_distance_slopes(std::span<const double> a, std::span<const double> b, Metric metric,
                         double scale, std::span<double> slopes);

}  // namespace taskdict
