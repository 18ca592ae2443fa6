// Binary codes of shapes: an adaptive binary dictionary (Feng et al.) on their bags of features.
//
// A few dozen shapes cannot keep 64 bits apart, so the dictionary learns from drawn points:
// training bags that are moved by the scatter within classes, and others that stand for unseen
// classes.
#pragma once

#include "contract/backend.hpp"
#include "core/bits.hpp"
#include "core/random.hpp"
#include "core/run.hpp"
#include "io/store/stored_model.hpp"

namespace taskdict {

/// A bag h has the direction x = P(h − h̄) / ‖P(h − h̄)‖, and the bits z that make a₀ + Aᵀz near x.
struct ShapeHash {
  Matrix<float> mean;        ///< h̄: 1 × v
  Matrix<float> projection;  ///< P: m × v
  Matrix<float> atoms;       ///< A: K × m. With no rows, there is no hash.
  Matrix<float> offset;      ///< a₀: 1 × m
  Matrix<float> usage;       ///< This and the ridge are those of BinaryEncoder.
  double ridge = 0;

  Index bits() const { return atoms.rows(); }
};

/// A code for each row of `bags`.
Bits hash_bags(Backend& backend, const ShapeHash& hash, Matrix<float> bags);

/// Exactly `bits` bits, from bags whose classes are numbered from 0. Throws InputError if all the
/// bags are equal.
ShapeHash learn_hash(Matrix<float> bags, std::span<const int> labels, Index bits, Random random,
                     const Run& run);

/// The hash's part of a model file, which is nothing if it has no bits.
void store_hash(const ShapeHash& hash, StoredModel& stored);
ShapeHash restore_hash(const StoredModel& stored, Index bits, Index bag_length);

}  // namespace taskdict
