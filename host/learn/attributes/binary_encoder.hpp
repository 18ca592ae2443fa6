#pragma once

#include "learn/attributes/learner.hpp"

namespace taskdict {

/// A dictionary, and the Gaussian view of its codes that gives the flips their start.
struct BinaryEncoder {
  BinaryDictionary dictionary;
  Matrix<float> usage;  ///< z̄: 1 × K
  double ridge = 0;     ///< ε: a residual entry's variance, over a bit's.
  /// b: 1 × C, if a sample starts with a score for each class. Its class has the largest xᶜ + bᶜ.
  Matrix<float> class_offsets = {};
};

/// Those scores in a code's reconstruction. There must be `class_offsets`.
Predictor reconstructed_scores(const BinaryEncoder& encoder);

BinaryEncoder make_encoder(const LearntDictionary& learnt);

/// Codes from the samples alone: rounds z̄ + (AAᵀ + εI)⁻¹A(x − a₀ − Aᵀz̄), and then flips bits while
/// ‖x − a₀ − Aᵀz‖² falls. Where samples have class scores, the paper's hinge joins that sum, with
/// the class that they predict as the label: so a code keeps its sample's class, however narrow its
/// lead. The device holds one block of rows at a time.
class DeviceEncoder {
 public:
  /// With a `map`, x is its output for a row of the samples, and is never formed.
  DeviceEncoder(Backend& backend, const BinaryEncoder& encoder, const AffineMap* map = nullptr);

  /// Fills the rows of `codes` from `first` on.
  void encode(ConstView samples, Bits& codes, Index first) const;

 private:
  Matrix<int> classes_of(ConstView samples) const;

  Backend& backend_;
  ResidualProjector projector_;
  DeviceMatrix<> inverse_;  // Q = (AAᵀ + εI)⁻¹
  DeviceMatrix<> bias_;     // εQz̄ − ½
  Matrix<float> class_offsets_;
  float hinge_weight_ = 0;
  DeviceMatrix<> score_weights_;  // Both in margins.
  DeviceMatrix<> score_biases_;
};

Bits encode_samples(Backend& backend, const BinaryEncoder& encoder, ConstView samples);

}  // namespace taskdict
