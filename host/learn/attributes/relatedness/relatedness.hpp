#pragma once

#include <vector>

#include "core/row_partition.hpp"

namespace taskdict {

/// What the other samples, frozen, charge a range of samples: see RelatednessTerm, whose fields
/// these fill. Setting bit k of sample i changes Σᵢⱼ sᵢⱼ‖zᵢ − zⱼ‖² by 2 Σ_{j≠i} sᵢⱼ(1 − 2zⱼₖ).
struct RelatednessCosts {
  Matrix<float> costs;
  std::vector<float> own;
  std::vector<int> groups;  ///< For each sample of the range.
};

/// The symmetric sᵢⱼ ≥ 0 of equation 8, never stored as an N × N matrix. Every rank has all of it,
/// and the codes of all samples.
class Relatedness {
 public:
  virtual ~Relatedness() = default;

  /// s̄: the mean over i of Σ_{j≠i} sᵢⱼ. It is 0 if no two samples are related.
  virtual double mean_row_sum() const = 0;

  /// For each bit k, Σᵢⱼ sᵢⱼ(zᵢₖ − zⱼₖ)² over all ordered pairs.
  virtual std::vector<double> disagreement(const Bits& codes) const = 0;

  /// For samples first … first + count − 1, with `costs` and `own` multiplied by `weight`.
  virtual RelatednessCosts pulls(const Bits& codes, Index first, Index count,
                                 double weight) const = 0;

  /// Replaces each row by a mean over the samples most closely related to it, itself included:
  /// those with the same labels, or its neighbours by their weights. Splitting such values keeps
  /// related samples together. All ranks call it, each with the rows of its `share`.
  virtual Matrix<float> smooth(Matrix<float> values, const RowPartition& share) const = 0;
};

}  // namespace taskdict
