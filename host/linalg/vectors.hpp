// Arithmetic on single rows, summed in float64.
#pragma once

#include <cmath>
#include <cstddef>

namespace taskdict {

constexpr double sign(double value) {
  return (value > 0 ? 1 : 0) - (value < 0 ? 1 : 0);
}

template <class Row>
double squared_norm(const Row& row) {
  double sum = 0;
  for (const double entry : row) sum += entry * entry;
  return sum;
}

template <class Row, class OtherRow>
double squared_distance(const Row& a, const OtherRow& b) {
  double sum = 0;
  for (std::size_t j = 0; j < a.size(); ++j) {
    const double difference = static_cast<double>(a[j]) - b[j];
    sum += difference * difference;
  }
  return sum;
}

template <class Row, class OtherRow>
double l1_distance(const Row& a, const OtherRow& b) {
  double sum = 0;
  for (std::size_t j = 0; j < a.size(); ++j) sum += std::abs(static_cast<double>(a[j]) - b[j]);
  return sum;
}

/// Leaves a zero row as it is.
template <class Row>
void scale_to_unit_norm(const Row& row) {
  const double norm = std::sqrt(squared_norm(row));
  if (norm == 0) return;
  for (auto& entry : row) entry = static_cast<typename Row::value_type>(entry / norm);
}

}  // namespace taskdict
