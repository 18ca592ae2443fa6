// How related two samples are, and the sources of that.
#pragma once

#include <memory>
#include <vector>

#include "core/bytes.hpp"
#include "core/row_partition.hpp"
#include "core/targets.hpp"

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
  virtual RelatednessCosts flip_costs(const Bits& codes, Index first, Index count,
                                      double weight) const = 0;

  /// Replaces each row by a mean over the samples most closely related to it, itself included:
  /// those with the same labels, or its neighbours by their weights. Splitting such values keeps
  /// related samples together. All ranks call it, each with the rows of its `share`.
  virtual Matrix<float> smooth(Matrix<float> values, const RowPartition& share) const = 0;
};

enum class RelatednessSource {
  labels,      ///< 1 for equal labels (equal sets of them, or equal scores), and otherwise 0.
  overlap,     ///< The number of shared labels.
  hierarchy,   ///< Equation 10, from `parent child` lines or WordNet's data.noun.
  matrix,      ///< A class-by-class table.
  neighbours,  ///< 1 if either sample is among the other's nearest.
  pairs,       ///< Lines of two row numbers, from 0, and a weight.
};

struct RelatednessOptions {
  RelatednessSource source = RelatednessSource::labels;
  std::string file;   ///< The hierarchy, matrix or pairs, relative to the data folder.
  std::string nodes;  ///< A table of each class's node in the hierarchy; empty if it is its name.
  /// Equation 10 leaves all classes closely related, so its values among the training classes are
  /// stretched to 0 … 1 and raised to this power.
  double power = 8;
  Index neighbours = 10;
};

/// Among the `training` samples, in that order, of a data set whose targets are `all`. `features`
/// is this rank's share of the training samples; only `neighbours` reads it.
std::unique_ptr<Relatedness> make_relatedness(const RelatednessOptions& options, const Path& folder,
                                              const TargetSet& all, Index all_samples,
                                              std::span<const Index> training,
                                              const Matrix<float>& features,
                                              Communicator& ranks = alone());

}  // namespace taskdict
