// The loss of Litman et al. on triplets of shapes, and its record over the steps of training.
#pragma once

#include <span>
#include <vector>

#include "core/run.hpp"
#include "learn/shapes/options.hpp"

namespace taskdict {

/// Rows of the bags: two shapes of one class, and one of another.
struct Triplet {
  int anchor;
  int positive;
  int negative;
};

struct Violations {
  std::vector<Triplet> triplets;  ///< Those with μ + d₊ − d₋ > 0.
  double share = 0;               ///< Of all triplets.
  double mean_loss = 0;           ///< Over all triplets.
};

/// Goes through every triplet among the bags, whose classes are `labels`.
Violations find_violations(const Matrix<double>& bags, std::span<const int> labels,
                           const LossOptions& options);

struct TripletLoss {
  double value = 0;
  Matrix<double> bag_slopes;  ///< ∂ℓ/∂h
};

/// The mean loss of these triplets, with d₊ and d₋ the distances from the anchor's bag to the
/// positive's and the negative's.
TripletLoss triplet_loss(const Matrix<double>& bags, std::span<const Triplet> triplets,
                         const LossOptions& options);

/// The state of a step's batch, before the step.
struct StepRecord {
  double loss = 0;       ///< The mean over all its triplets.
  double violating = 0;  ///< The share of them inside the margin.
};

/// Adds a step to the `history`, and tells the monitor of it.
void record_step(StepRecord record, std::vector<StepRecord>& history, Monitor& monitor);

/// The array "history", to which a stage adds its parameters.
Snapshot snapshot_of(std::span<const StepRecord> history);
std::vector<StepRecord> saved_steps(const Snapshot& snapshot);

}  // namespace taskdict
