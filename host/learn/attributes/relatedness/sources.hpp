#pragma once

#include <memory>

#include "core/bytes.hpp"
#include "core/targets.hpp"
#include "learn/attributes/relatedness/relatedness.hpp"

namespace taskdict {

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
