#pragma once

#include "core/checkpoint.hpp"
#include "core/run.hpp"
#include "learn/attributes/objective.hpp"

namespace taskdict {

struct LearntDictionary {
  /// The last state. Its codes saw their labels, so they must not be used to judge the dictionary.
  BinaryFactorisation state;
  BinaryDictionary dictionary;          ///< The state's, without the columns of any regression.
  std::vector<ObjectiveTerms> history;  ///< After each pass.
};

/// Algorithm 1, on centred samples. The objective never rises, but where `min_atoms` adds atoms
/// that do not pay. `relatedness` may be null. A snapshot is offered after each pass. Each rank
/// gives its share of the samples and the targets of all, and all get the same result.
LearntDictionary learn_dictionary(ConstView centred, const TargetSet& targets,
                                  const Relatedness* relatedness, const ObjectiveOptions& options,
                                  Random random, const Run& run);

}  // namespace taskdict
