#pragma once

#include "learn/shapes/hash.hpp"
#include "learn/shapes/model.hpp"

namespace taskdict {

/// Exactly `bits` bits, from bags whose classes are numbered from 0. Throws InputError if all the
/// bags are equal.
ShapeHash learn_hash(Backend& backend, Matrix<float> bags, std::span<const int> labels, Index bits,
                     Random random, Monitor& progress);

/// Gives a trained model the hash that its options ask for, which may be none.
void add_hash(Backend& backend, const TrainingSet& set, BagModel& model, Random random,
              Monitor& progress);

}  // namespace taskdict
