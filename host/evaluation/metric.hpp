#pragma once

#include <span>

namespace taskdict {

enum class Metric {
  l1,
  l2,
  chi2,     ///< √Σ (a − b)² / (|a| + |b|). The root gives it the scale of L1.
  hamming,  ///< The number of entries that differ.
};

double distance(std::span<const double> a, std::span<const double> b, Metric metric);

/// Adds `scale` times the distance's slopes in a to `slopes`. They are 0 where there are none.
void add_distance_slopes(std::span<const double> a, std::span<const double> b, Metric metric,
                         double scale, std::span<double> slopes);

}  // namespace taskdict
